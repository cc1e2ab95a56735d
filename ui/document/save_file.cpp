#include "ui/document/save_file.h"

#include <QBuffer>
#include <QFileDialog>
#include <QMessageBox>
#include <tuple>

#include "core/base/files.h"
#include "core/load/inputs.h"
#include "ui/document/document.h"
#include "ui/theme/text.h"

namespace rollscope::ui {

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion) {
  const QString ending = QFileInfo(suggestion).suffix();
  QFileDialog dialog(parent, title, suggestion, QString("%1 files (*.%2)").arg(ending.toUpper(), ending));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(ending);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QStringList openPaths(const Document& document) {
  QStringList paths = document.source().paths;
  for (const Document* other : document.others()) {
    paths += other->source().paths;
  }
  return paths;
}

Status saveFile(const QString& path, const QStringList& inputs, const std::function<void(const WriteOut&)>& write) {
  return platform::OutputFile::create(toPath(path), filesBehind(toPaths(inputs)))
      .and_then([&](platform::OutputFile file) {
        write([&](std::string_view piece) { std::ignore = file.write(piece); });  // commit() tells of a failure
        return file.commit();
      });
}

Status writePicture(QWidget& widget, const QString& path, const QStringList& inputs) {
  QBuffer png;
  if (!widget.grab().save(&png, "PNG")) {
    return fail("the picture could not be made; try a smaller size");
  }
  return saveFile(path, inputs, [&](const WriteOut& out) { out(png.data().toStdString()); });
}

void warnUnlessSaved(QWidget* parent, const Status& saved) {
  if (!saved) {
    QMessageBox::warning(parent, "Nothing was saved", plainTooltip(toQString(saved.error().message)));
  }
}

}  // namespace rollscope::ui
