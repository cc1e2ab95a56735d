// Runs `rollscope record` and shows what it and the program print. Closes once there is a capture,
// and stays open, with the cause, if there is none.
#pragma once

#include <QDateTime>
#include <QDialog>
#include <QProcess>
#include <QStringDecoder>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace rollscope::ui {

class RecordForm;

class RecordDialog : public QDialog {
  Q_OBJECT

 public:
  // `launcher` is the rollscope program; the default is the one beside the running program.
  explicit RecordDialog(QWidget* parent = nullptr, const QString& launcher = {});
  ~RecordDialog() override;

  // While a recording runs, this stops it instead, and keeps what it has.
  void reject() override;

 signals:
  void recorded(const QString& path);

 private:
  void start();
  void stop();
  void showOutput();
  void finish();
  void showFailure(const QString& cause);
  void updateControls();

  QString launcher_;
  RecordForm* form_;
  QPlainTextEdit* log_;
  QLabel* status_;
  QPushButton* record_button_;
  QPushButton* close_button_;
  QProcess gpu_query_;
  QProcess recording_;
  QStringDecoder decoder_{QStringDecoder::Utf8};
  QString output_path_;
  QDateTime output_time_before_;
};

}  // namespace rollscope::ui
