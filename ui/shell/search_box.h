// Finds the scope's events by the filter syntax of tables. The timelines light the matches up, Enter goes to the next
// and with Shift to the one before, and Down lists them.
#pragma once

#include <QWidget>
#include <optional>

#include "ui/document/document.h"

class QLineEdit;
class QPushButton;

namespace rollscope::ui {

class SearchBox : public QWidget {
 public:
  explicit SearchBox(Document& document);

  void focusField();
  void goToMatch(bool forward);
  void listMatches();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void search();
  void present(Status found, EventMarks::Matches events);

  Document& document_;
  QPushButton* count_;
  QLineEdit* field_;
  std::optional<Status> found_;            // absent while searching
  std::optional<bool> waiting_direction_;  // Enter came before the answer
  Job job_;
};

}  // namespace rollscope::ui
