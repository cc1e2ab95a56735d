// What the window shows before a capture is open: ways to get one, recent ones and samples.
#pragma once

#include <QWidget>

class QVBoxLayout;

namespace rollscope::ui {

class StartPage : public QWidget {
  Q_OBJECT

 public:
  StartPage();

 signals:
  void browseRequested();
  void recordRequested();
  void openRequested(const QStringList& paths);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* makeSidebar();
  QWidget* makeSamples();
  QWidget* makeRecent();

  QVBoxLayout* recent_slot_ = nullptr;
  QWidget* recent_ = nullptr;
};

}  // namespace rollscope::ui
