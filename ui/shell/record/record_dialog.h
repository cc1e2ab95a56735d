// Runs `rollscope record` and shows what it and the program print. Closes once there is a capture,
// and stays open, with the cause, if there is none. Opened again, it still has the last output.
#pragma once

#include <QDateTime>
#include <QDialog>
#include <QElapsedTimer>
#include <QProcess>
#include <QStringDecoder>
#include <QTimer>
#include <cstdint>

#include "ui/theme/theme.h"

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
  enum class Wish : std::uint8_t { kNone, kStop, kDiscard };

  void start();
  void stop();
  void capture();
  void discard();
  void showProgress();
  void saveOutput();
  void showOutput();
  void finish();
  void showStatus(const QString& text, Tone tone = Tone::kNeutral);
  void updateControls();

  QString launcher_;
  RecordForm* form_;
  QPlainTextEdit* log_;
  QLabel* status_;
  QLabel* progress_;
  QPushButton* record_button_;
  QPushButton* capture_button_;
  QPushButton* discard_button_;
  QPushButton* close_button_;
  QPushButton* save_button_;
  QProcess gpu_query_;
  QProcess recording_;
  QStringDecoder decoder_{QStringDecoder::Utf8};
  QString output_path_;
  QDateTime output_time_before_;
  Wish wish_ = Wish::kNone;
  QElapsedTimer elapsed_;
  QTimer ticker_;
  qint64 frames_ = 0;
  qint64 bytes_ = 0;
};

}  // namespace rollscope::ui
