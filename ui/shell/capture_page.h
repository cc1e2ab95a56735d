#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/document/document.h"
#include "ui/shell/history.h"

class QPushButton;
class QSplitter;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace rollscope::ui {

class EmptyState;
class Pane;
class SearchBox;

// Everything that the window shows of one capture: its panes, and what they share.
class CapturePage : public QWidget {
  Q_OBJECT

 public:
  explicit CapturePage(Source source);
  ~CapturePage() override;

  Document& document() { return document_; }
  SearchBox& search() const { return *search_; }
  // The pane in front, with the frame strip and the details beside it.
  QWidget& view() const;

  int currentPane() const;
  void showPane(int index);
  bool canStep(bool forward) const { return history_.canStep(forward); }
  void step(bool forward);
  void setDetailsWanted(bool wanted);

 signals:
  void detailsToggled();

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QWidget* makeNavigation();
  QWidget* makeBody();
  void bringUpPane();
  void showRequestedPane(const QString& id);
  void showState();
  void focusPane();
  void arrange();
  void recordVisit();

  Document document_;
  History history_;
  QTimer visit_timer_;
  bool details_wanted_ = true;
  std::vector<Pane*> panes_;

  QStackedWidget* stages_ = nullptr;
  EmptyState* waiting_ = nullptr;
  QPushButton* retry_ = nullptr;
  QWidget* navigation_ = nullptr;
  QToolButton* back_ = nullptr;
  QToolButton* forward_ = nullptr;
  QTabBar* tabs_ = nullptr;
  SearchBox* search_ = nullptr;
  QToolButton* details_button_ = nullptr;
  QWidget* frame_bar_ = nullptr;
  QSplitter* splitter_ = nullptr;
  QStackedWidget* pane_stack_ = nullptr;
  QWidget* details_ = nullptr;
};

}  // namespace rollscope::ui
