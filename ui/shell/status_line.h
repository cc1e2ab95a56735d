// The foot of a capture's page: what the capture is, and how its loading goes.
#pragma once

#include <QFrame>

#include "ui/document/document.h"

class QLabel;
class QProgressBar;
class QPushButton;

namespace rollscope::ui {

class StatusLine : public QFrame {
 public:
  explicit StatusLine(Document& document);

 private:
  void refresh();

  Document& document_;
  QLabel* warning_;
  QLabel* reloaded_;
  QLabel* summary_;
  QProgressBar* progress_;
  QPushButton* stop_;
  QPushButton* model_;
  Document::State last_state_ = Document::State::kLoading;
  bool was_read_ = false;
};

}  // namespace rollscope::ui
