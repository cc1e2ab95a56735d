#include "ui/shell/picture.h"

#include <QBuffer>
#include <QWidget>

#include "ui/document/save_file.h"

namespace rollscope::ui {

Status writePicture(QWidget& widget, const QString& path, const QStringList& inputs) {
  QBuffer png;
  if (!widget.grab().save(&png, "PNG")) {
    return fail("the picture could not be made; try a smaller size");
  }
  return saveFile(path, png.data(), inputs);
}

}  // namespace rollscope::ui
