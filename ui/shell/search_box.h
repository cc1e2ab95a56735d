// Finds events by text or number. Enter goes to the next match, and with Shift to the one before.
#pragma once

#include <QWidget>

#include "ui/document/document.h"

class QLabel;
class QLineEdit;

namespace rollscope::ui {

class SearchBox : public QWidget {
 public:
  explicit SearchBox(Document& document);

  void focusField();
  void goToMatch(bool forward);

 private:
  void search();

  Document& document_;
  QLabel* count_;
  QLineEdit* field_;
  std::optional<std::vector<EventIndex>> matches_;  // absent while searching
  std::optional<bool> waiting_direction_;           // Enter came before the answer
  Job job_;
};

}  // namespace rollscope::ui
