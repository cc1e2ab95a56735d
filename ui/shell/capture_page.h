// Everything that the window shows of one capture: its panes, and what they share.
#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/document/document.h"
#include "ui/shell/history.h"

class QLabel;
class QPushButton;
class QSplitter;
class QStackedWidget;

class QToolButton;

namespace rollscope::ui {

class Desk;
class EmptyState;
class PaneList;
class SearchBox;

class CapturePage : public QWidget {
  Q_OBJECT

 public:
  explicit CapturePage(Source source);
  ~CapturePage() override;

  Document& document() { return document_; }
  SearchBox& search() const { return *search_; }
  // The pane in front, with the frame strip and the details beside it.
  QWidget& view() const;

  // A place in paneTypes(). While the capture cannot fill that pane, a page says which recording would.
  int currentPane() const { return current_; }
  void showPane(int index);
  bool canStep(bool forward) const { return history_.canStep(forward); }
  void step(bool forward);
  void setDetailsWanted(bool wanted);

 signals:
  void detailsToggled();

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QWidget* makeNavigation();
  QWidget* makeBody();
  Desk* desk() const { return absent_ == nullptr ? desks_[current_] : nullptr; }
  QWidget* makeStandIn();
  void bringUpPane();
  void showRequestedPane(const QString& id);
  void showState();
  void focusPane();
  void arrange();
  void recordVisit();

  Document document_;
  History history_;
  QTimer visit_timer_;
  int current_ = 0;
  int details_width_ = 0;
  bool details_wanted_ = true;
  std::vector<Desk*> desks_;

  QStackedWidget* stages_ = nullptr;
  EmptyState* waiting_ = nullptr;
  QPushButton* retry_ = nullptr;

  QToolButton* back_ = nullptr;
  QToolButton* forward_ = nullptr;
  QLabel* title_ = nullptr;
  PaneList* list_ = nullptr;
  QWidget* absent_ = nullptr;
  SearchBox* search_ = nullptr;
  QToolButton* layout_button_ = nullptr;
  QToolButton* details_button_ = nullptr;
  QWidget* view_ = nullptr;
  QWidget* frame_bar_ = nullptr;
  QSplitter* splitter_ = nullptr;
  QStackedWidget* pane_stack_ = nullptr;
  QWidget* details_ = nullptr;
};

}  // namespace rollscope::ui
