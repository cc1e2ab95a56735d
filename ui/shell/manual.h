// The installed pages of docs/, in a window of their own. It reads nothing from the network.
#pragma once

#include <QDialog>
#include <QDir>
#include <QString>

class QLabel;
class QLineEdit;
class QListWidget;
class QTextBrowser;

namespace rollscope::ui {

class Manual : public QDialog {
 public:
  explicit Manual(QWidget* parent);

  // As the pages link to each other: "model.md#what-if".
  void showPage(const QString& link);

 private:
  void listPages();
  // The next place with the search field's text, going on through the other pages.
  void findNext();

  QDir folder_;
  QListWidget* pages_;
  QLineEdit* search_;
  QLabel* outcome_;
  QTextBrowser* text_;
};

}  // namespace rollscope::ui
