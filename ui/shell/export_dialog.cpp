#include "ui/shell/export_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QPushButton>
#include <algorithm>
#include <string>
#include <tuple>

#include "core/base/files.h"
#include "core/load/load.h"
#include "core/output/json_report.h"
#include "ui/document/save_file.h"
#include "ui/document/snapshots.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

struct ExportOrder {
  Source source;
  Snapshot snapshot;
  std::string_view format;
  std::string table;
};

Status exportInto(platform::OutputFile& file, const ExportOrder& request, const Job::Channel& channel) {
  const Snapshot& snapshot = request.snapshot;
  if (request.format == "json") {
    return file.write(reportJson(*snapshot.capture, *snapshot.report));
  }
  if (request.format != "rscap") {
    // commit() tells of a failure.
    const ExportOptions options{snapshot.settings, snapshot.run, snapshot.scope};
    return writeExport(
        {request.format, request.table, options, ROLLSCOPE_VERSION},
        partsOf(snapshot, [&](double /*done*/) { return !channel.cancelled(); }),
        [&](std::string_view piece) { std::ignore = channel.cancelled() ? Status() : file.write(piece); });
  }
  LoadOptions options{
      .gpu = request.source.gpu, .frame = request.source.frame, .code_objects = toPaths(request.source.code_objects)};
  options.on_progress = [&](double /*done*/) { return !channel.cancelled(); };
  if (snapshot.scope.frames) {
    options.copies_frame = [&](std::uint32_t frame) { return snapshot.scope.holdsFrame(frame); };
  }
  return copyCapture(toPaths(request.source.paths), options, [&](Bytes bytes) { return file.write(bytes); })
      .map([](const Capture& /*notes*/) {});
}

QString whatIsExported(const Snapshot& snapshot, std::string_view format) {
  const Scope scope = format == "rscap" ? Scope{.frames = snapshot.scope.frames} : snapshot.scope;
  QString text = scope.isWhole() ? "The whole capture" : "Only " + toQString(scope.text());
  if (format == "rscap") {
    return text + (scope == snapshot.scope ? "" : ", since this format holds whole frames") +
           ", read again from its file.";
  }
  if (snapshot.report->starvation && format != "json" && format != "sarif") {
    text += snapshot.run == Run::kLight ? ", in the light run" : ", in the heavy run";
  }
  return text + (snapshot.partial ? ". Only the first part of the file has been read." : ".");
}

}  // namespace

ExportDialog::ExportDialog(Document& document, QWidget* parent)
    : QDialog(parent),
      document_(document),
      formats_(exportFormats().begin(), exportFormats().end()),
      format_(new QComboBox),
      table_(new QComboBox),
      note_(makeParagraph({}, TextStyle::kMuted)),
      export_(makeButton("&Export…", ButtonStyle::kPrimary, [this] { start(); })) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Export");
  formats_.push_back({"json", "Report as JSON", "json"});
  for (const ExportFormat& format : formats_) {
    format_->addItem(QString("%1 (.%2)").arg(toQString(format.title), toQString(format.ending)), toQString(format.id));
  }
  format_->setAccessibleName("Format");
  table_->setAccessibleName("Content");
  table_->setMaxVisibleItems(30);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(export_, QDialogButtonBox::ActionRole);
  auto* rows = new QFormLayout(this);
  rows->setContentsMargins(16, 16, 16, 16);
  rows->setSpacing(10);
  rows->addRow("&Format", format_);
  rows->addRow("&Content", table_);
  rows->addRow(note_);
  rows->addRow(buttons);
  export_->setDefault(true);
  setMinimumWidth(440);
  note_->setMinimumHeight(2 * fontMetrics().lineSpacing());
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::showFormat);
  job_.start([source = document.snapshot().tableSource()] { return filledTableTypes(source); },
             [this](std::vector<TableType> types) {
               tables_ = std::move(types);
               showFormat();
             });
  showFormat();
}

void ExportDialog::showFormat() {
  const ExportFormat& format = formats_[format_->currentIndex()];
  const QVariant chosen = table_->currentData();
  table_->clear();
  if (format.id == "html" || format.id == "json") {
    table_->addItem("The report", QString());
  } else if (!format.takes_table) {
    table_->addItem(format.id == "sarif" ? "The findings" : "Every event", QString());
  }
  for (const TableType& type : format.takes_table ? tables_ : std::vector<TableType>()) {
    table_->addItem(toQString(type.title), toQString(type.id));
  }
  table_->setCurrentIndex(std::max(table_->findData(chosen), 0));
  table_->setEnabled(table_->count() > 1);
  export_->setEnabled(table_->count() > 0);
  note_->setText(whatIsExported(document_.snapshot(), format.id));
  setTone(note_, Tone::kNeutral);
}

void ExportDialog::start() {
  const ExportFormat& format = formats_[format_->currentIndex()];
  const QString table = table_->currentData().toString();
  const QString stem = QFileInfo(document_.source().paths.first()).baseName() + (format.id == "rscap" ? "-copy"
                                                                                 : table.isEmpty()    ? ""
                                                                                                      : '-' + table);
  const QString path = askWhereToSave(this, "Export", stem + '.' + toQString(format.ending));
  if (path.isEmpty()) {
    return;
  }
  note_->setText("Writing " + path + "…");
  for (QWidget* control : std::initializer_list<QWidget*>{format_, table_, export_}) {
    control->setEnabled(false);
  }
  const ExportOrder request{document_.source(), document_.snapshot(), format.id, table.toStdString()};
  job_.stream([this, request, path, inputs = openPaths(document_)](const Job::Channel& channel) {
    const Status saved = platform::OutputFile::create(toPath(path), filesBehind(toPaths(inputs)))
                             .and_then([&](platform::OutputFile file) {
                               return exportInto(file, request, channel).and_then([&] {
                                 return channel.cancelled() ? Status() : file.commit();
                               });
                             });
    channel.post([this, saved] {
      if (saved) {
        accept();
        return;
      }
      format_->setEnabled(true);
      showFormat();
      note_->setText("Nothing was saved: " + toQString(saved.error().message));
      setTone(note_, Tone::kCritical);
    });
  });
}

}  // namespace rollscope::ui
