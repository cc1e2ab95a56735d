#include "ui/shell/record/record_dialog.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QFontDatabase>
#include <QLocale>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QScreen>
#include <QScrollBar>

#include "core/base/process.h"
#include "ui/document/save_file.h"
#include "ui/shell/record/record_form.h"
#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr int kMaxLogLines = 5000;
constexpr int kTickMs = 250;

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
      progress_(makeLabel({}, TextStyle::kStrong)),
      record_button_(makeButton({}, ButtonStyle::kPrimary,
                                [this] { recording_.state() == QProcess::NotRunning ? start() : stop(); })),
      capture_button_(makeButton(tr("&Capture"), ButtonStyle::kPlain, [this] { capture(); })),
      discard_button_(makeButton(tr("&Discard"), ButtonStyle::kPlain, [this] { discard(); })),
      close_button_(makeButton(tr("Close"), ButtonStyle::kPlain, [this] { reject(); })),
      save_button_(makeButton(tr("Save the &output…"), ButtonStyle::kLink, [this] { saveOutput(); })) {
  setWindowTitle(tr("Record a program"));
  log_->setReadOnly(true);
  log_->setTabChangesFocus(true);
  log_->setMaximumBlockCount(kMaxLogLines);
  log_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  log_->setPlaceholderText(tr("The program's output appears here."));
  log_->setAccessibleName(tr("Output"));
  status_->setObjectName("status");
  progress_->setObjectName("progress");
  record_button_->setObjectName("record");
  capture_button_->setObjectName("capture");
  capture_button_->setToolTip(tr("Saves the last frames, and lets the program run on"));
  discard_button_->setObjectName("discard");
  discard_button_->setToolTip(tr("Ends the program, and writes no capture"));

  auto* figures = new QHBoxLayout;
  figures->addWidget(progress_, 1);
  figures->addWidget(save_button_);
  auto* footer = new QHBoxLayout;
  footer->addWidget(status_, 1);
  footer->addWidget(discard_button_, 0, Qt::AlignBottom);
  footer->addWidget(capture_button_, 0, Qt::AlignBottom);
  footer->addWidget(close_button_, 0, Qt::AlignBottom);
  footer->addWidget(record_button_, 0, Qt::AlignBottom);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(16, 16, 16, 16);
  column->setSpacing(12);
  column->addWidget(form_);
  column->addWidget(log_, 1);
  column->addLayout(figures);
  column->addLayout(footer);
  record_button_->setDefault(true);
  resize(QSize(760, 620).boundedTo(screen()->availableSize() * 0.9));

  recording_.setProcessChannelMode(QProcess::MergedChannels);
  recording_.setStandardInputFile(QProcess::nullDevice());
  connect(form_, &RecordForm::changed, this, [this] {
    showStatus(form_->complaint());
    updateControls();
  });
  connect(&ticker_, &QTimer::timeout, this, &RecordDialog::showProgress);
  connect(&recording_, &QProcess::stateChanged, this, &RecordDialog::updateControls);
  connect(&recording_, &QProcess::readyRead, this, &RecordDialog::showOutput);
  connect(&recording_, &QProcess::finished, this, &RecordDialog::finish);
  connect(&recording_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) {
      ticker_.stop();
      showStatus(tr("Cannot start %1 in %2: %3").arg(launcher_, form_->folder(), recording_.errorString()),
                 Tone::kCritical);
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
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  QString settings;
  for (const QString& setting : form_->environment()) {
    environment.insert(setting.section('=', 0, 0), setting.section('=', 1));
    settings += setting.section('=', 0, 0) + '=' + shellLine({setting.section('=', 1)}) + ' ';
  }
  log_->setPlainText("$ " + settings + "rollscope " + shellLine(arguments) + "\n");
  showStatus(form_->hasTrigger() ? tr("Running. Press Capture just after the moment that you want.")
                                 : tr("Recording. Quit the program, or press Stop."));
  wish_ = Wish::kNone;
  frames_ = bytes_ = 0;
  elapsed_.start();
  ticker_.start(kTickMs);
  showProgress();
  recording_.setProcessEnvironment(environment);
  recording_.setWorkingDirectory(form_->folder());
  recording_.start(launcher_, arguments);
}

void RecordDialog::stop() {
  if (wish_ == Wish::kNone) {
    wish_ = Wish::kStop;
    showStatus(tr("Ending the program and saving the capture…"));
    recording_.terminate();
    updateControls();
  }
}

void RecordDialog::capture() { platform::sendSignal(recording_.processId(), platform::kTriggerSignal); }

void RecordDialog::discard() {
  wish_ = Wish::kDiscard;
  showStatus(tr("Ending the program…"));
  platform::sendSignal(recording_.processId(), platform::kDiscardSignal);
  updateControls();
}

// The size is that of the streams, which merging packs more tightly.
void RecordDialog::showProgress() {
  const qint64 seconds = elapsed_.elapsed() / 1000;
  progress_->setText(tr("%1   ·   %2:%3   ·   %4 before merging")
                         .arg(countText(frames_, "frame"))
                         .arg(seconds / 60)
                         .arg(seconds % 60, 2, 10, QChar('0'))
                         .arg(QLocale::c().formattedDataSize(bytes_, 1, QLocale::DataSizeSIFormat)));
}

void RecordDialog::saveOutput() {
  const QString suggestion = QFileInfo(output_path_).completeBaseName() + ".txt";
  if (const QString path = askWhereToSave(this, tr("Save the output"), suggestion); !path.isEmpty()) {
    warnUnlessSaved(
        this, saveFile(path, {output_path_}, [this](const WriteOut& out) { out(log_->toPlainText().toStdString()); }));
  }
}

void RecordDialog::showOutput() {
  static const QRegularExpression colours(R"(\x1B\[[0-9;]*m)");
  // The launcher writes a line in one piece, though maybe into the middle of one of the program's.
  static const QRegularExpression progress(R"(rollscope: progress: frames (\d+), bytes (\d+)\n)");
  QString text = decoder_(recording_.readAll());
  for (auto lines = progress.globalMatch(text); lines.hasNext();) {
    const QRegularExpressionMatch line = lines.next();
    frames_ = line.captured(1).toLongLong();
    bytes_ = line.captured(2).toLongLong();
  }
  static const QRegularExpression saved(R"(rollscope: saved (\d+ frames?) so far)");
  for (auto lines = saved.globalMatch(text); lines.hasNext() && wish_ == Wish::kNone;) {
    showStatus(tr("Saved %1. Capture more, or press Stop to open them.").arg(lines.next().captured(1)));
  }
  updateControls();
  QScrollBar* bar = log_->verticalScrollBar();
  const bool follows = bar->value() == bar->maximum();
  QTextCursor end(log_->document());
  end.movePosition(QTextCursor::End);
  end.insertText(text.remove(progress).remove(colours));
  if (follows) {
    bar->setValue(bar->maximum());
  }
}

// The exit status is the program's, so only the file tells whether there is a capture.
void RecordDialog::finish() {
  showOutput();
  ticker_.stop();
  progress_->clear();
  const QFileInfo output(output_path_);
  const bool saved = output.isFile() && output.lastModified() != output_time_before_;
  const QStringList parts = log_->toPlainText().split("rollscope: error: ");
  const QString cause = parts.size() > 1 ? parts.last().section('\n', 0, 0) : QString();
  if (wish_ == Wish::kDiscard) {
    showStatus(saved ? tr("The capture had already been saved as %1.").arg(output_path_)
                     : tr("The recording was discarded."));
  } else if (saved) {
    showStatus(tr("This is the output of the last recording, %1.").arg(output.fileName()));
    accept();
    emit recorded(output_path_);
  } else if (wish_ == Wish::kStop && (cause.isEmpty() || cause.startsWith("nothing was"))) {
    showStatus(tr("Stopped before anything was recorded."));
  } else {
    showStatus(cause.isEmpty() ? tr("Nothing was recorded; see the output above.")
                               : cause.left(1).toUpper() + cause.mid(1) + ".",
               Tone::kCritical);
  }
}

void RecordDialog::showStatus(const QString& text, Tone tone) {
  status_->setText(text);
  setTone(status_, tone);
}

void RecordDialog::updateControls() {
  const bool running = recording_.state() != QProcess::NotRunning;
  form_->setEnabled(!running);
  close_button_->setVisible(!running);
  capture_button_->setVisible(running && form_->hasTrigger());
  capture_button_->setEnabled(wish_ == Wish::kNone && frames_ > 0);
  discard_button_->setVisible(running);
  discard_button_->setEnabled(wish_ == Wish::kNone);
  save_button_->setEnabled(!log_->document()->isEmpty());
  record_button_->setText(running ? tr("&Stop") : tr("&Record"));
  record_button_->setEnabled(running || form_->isFilledIn());
}

}  // namespace rollscope::ui
