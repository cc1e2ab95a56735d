#include "ui/shell/record/record_dialog.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QFontDatabase>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QScreen>
#include <QScrollBar>

#include "core/base/process.h"
#include "ui/shell/record/record_form.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr int kMaxLogLines = 5000;

// For pasting into a shell.
QString shellLine(QStringList words) {
  static const QRegularExpression plain(R"(^[\w@%+=:,./-]+$)");
  for (QString& word : words) {
    if (!plain.match(word).hasMatch()) {
      word = "'" + word.replace("'", R"('\'')") + "'";
    }
  }
  return words.join(' ');
}

bool agreesToReplace(QWidget* parent, const QString& path) {
  QMessageBox question(QMessageBox::Warning, RecordDialog::tr("Replace the capture?"),
                       RecordDialog::tr("%1 already exists. Replace it with the new recording?").arg(path),
                       QMessageBox::Yes | QMessageBox::Cancel, parent);
  question.setTextFormat(Qt::PlainText);
  question.button(QMessageBox::Yes)->setText(RecordDialog::tr("&Replace"));
  question.setDefaultButton(QMessageBox::Cancel);
  return question.exec() == QMessageBox::Yes;
}

}  // namespace

RecordDialog::RecordDialog(QWidget* parent, const QString& launcher)
    : QDialog(parent),
      launcher_(launcher.isEmpty() ? QString::fromStdString((platform::programFolder() / "rollscope").string())
                                   : launcher),
      form_(new RecordForm),
      log_(new QPlainTextEdit),
      status_(makeParagraph({}, TextStyle::kMuted)),
      record_button_(makeButton({}, ButtonStyle::kPrimary,
                                [this] { recording_.state() == QProcess::NotRunning ? start() : stop(); })),
      close_button_(makeButton(tr("Close"), ButtonStyle::kPlain, [this] { reject(); })) {
  setWindowTitle(tr("Record a program"));
  log_->setReadOnly(true);
  log_->setTabChangesFocus(true);
  log_->setMaximumBlockCount(kMaxLogLines);
  log_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  log_->setPlaceholderText(tr("The program's output appears here."));
  log_->setAccessibleName(tr("Output"));
  status_->setObjectName("status");
  record_button_->setObjectName("record");

  auto* footer = new QHBoxLayout;
  footer->addWidget(status_, 1);
  footer->addWidget(close_button_, 0, Qt::AlignBottom);
  footer->addWidget(record_button_, 0, Qt::AlignBottom);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(16, 16, 16, 16);
  column->setSpacing(12);
  column->addWidget(form_);
  column->addWidget(log_, 1);
  column->addLayout(footer);
  record_button_->setDefault(true);
  resize(QSize(720, 560).boundedTo(screen()->availableSize() * 0.9));

  recording_.setProcessChannelMode(QProcess::MergedChannels);
  recording_.setStandardInputFile(QProcess::nullDevice());
  connect(form_, &RecordForm::changed, this, &RecordDialog::updateControls);
  connect(&recording_, &QProcess::stateChanged, this, &RecordDialog::updateControls);
  connect(&recording_, &QProcess::readyRead, this, &RecordDialog::showOutput);
  connect(&recording_, &QProcess::finished, this, &RecordDialog::finish);
  connect(&recording_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) {
      showFailure(tr("Cannot start %1 in %2: %3").arg(launcher_, form_->folder(), recording_.errorString()));
    }
  });
  connect(&gpu_query_, &QProcess::finished, this, [this] { form_->listGpus(QString::fromUtf8(gpu_query_.readAll())); });
  gpu_query_.start(launcher_, {"gpus"});
  updateControls();
}

RecordDialog::~RecordDialog() {
  // QProcess would kill them, which leaves temporary files and loses the capture.
  recording_.terminate();
  for (QProcess* process : {&gpu_query_, &recording_}) {
    process->disconnect(this);
    process->waitForFinished();
  }
}

void RecordDialog::reject() {
  if (recording_.state() == QProcess::NotRunning) {
    QDialog::reject();
  } else {
    stop();
  }
}

void RecordDialog::start() {
  output_path_ = form_->outputPath();
  if (QFileInfo(output_path_).isFile() && !agreesToReplace(this, output_path_)) {
    return;
  }
  form_->remember();
  output_time_before_ = QFileInfo(output_path_).lastModified();
  const QStringList arguments = form_->commandArguments(output_path_);
  log_->setPlainText("$ rollscope " + shellLine(arguments) + "\n");
  status_->setText(tr("Recording. Quit the program, or press Stop."));
  setTone(status_, Tone::kNeutral);
  recording_.setWorkingDirectory(form_->folder());
  recording_.start(launcher_, arguments);
}

void RecordDialog::stop() {
  status_->setText(tr("Ending the program and saving the capture…"));
  recording_.terminate();
}

void RecordDialog::showOutput() {
  static const QRegularExpression colours(R"(\x1B\[[0-9;]*m)");
  QScrollBar* bar = log_->verticalScrollBar();
  const bool follows = bar->value() == bar->maximum();
  QTextCursor end(log_->document());
  end.movePosition(QTextCursor::End);
  end.insertText(QString(decoder_(recording_.readAll())).remove(colours));
  if (follows) {
    bar->setValue(bar->maximum());
  }
}

// The exit status is the program's, so only the file tells whether there is a capture.
void RecordDialog::finish() {
  showOutput();
  if (const QFileInfo output(output_path_); output.isFile() && output.lastModified() != output_time_before_) {
    accept();
    emit recorded(output_path_);
    return;
  }
  const QString cause = log_->toPlainText().section("rollscope: error: ", -1).trimmed();
  showFailure(cause.contains('\n') ? tr("Nothing was recorded; see the output above.")
                                   : cause.left(1).toUpper() + cause.mid(1) + ".");
}

void RecordDialog::showFailure(const QString& cause) {
  status_->setText(cause);
  setTone(status_, Tone::kCritical);
}

void RecordDialog::updateControls() {
  const bool running = recording_.state() != QProcess::NotRunning;
  form_->setEnabled(!running);
  close_button_->setEnabled(!running);
  record_button_->setText(running ? tr("&Stop") : tr("&Record"));
  record_button_->setEnabled(running || form_->isFilledIn());
}

}  // namespace rollscope::ui
