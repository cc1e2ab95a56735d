// One view of a Document. To add one: derive from this, and list it in ui/shell/pane_types.cpp.
// A pane is made when it is first shown, and hears of changes only while it is in sight.
#pragma once

#include <QWidget>

#include "ui/document/document.h"

class QMenu;
class QStackedLayout;
class QVBoxLayout;

namespace rollscope::ui {

class EmptyState;

class Pane : public QWidget {
  Q_OBJECT

 public:
  explicit Pane(Document& document);

 protected:
  // There is a new snapshot or time unit. Hand anything slow to a Job. TimelineViews inside the pane
  // get the time unit by themselves.
  virtual void rebuild() = 0;
  // True if it shows all the frames that are in memory, and not just the current one. It is then also rebuilt when a
  // long capture is paged.
  virtual bool showsAllBlocks() const { return false; }
  // Follows each rebuild(), and each change of selection. `reveal` is set when the selection came
  // from elsewhere, so that the pane should scroll or zoom to it.
  virtual void showSelection(bool /*reveal*/) {}

  Document& document() const { return document_; }
  // Put the pane's widgets here.
  QVBoxLayout* column() const { return column_; }
  // Covers them until the next rebuild() or showContent().
  void showWaiting(const QString& title);
  void showContent();
  void select(Selection selection) { document_.select(std::move(selection), this); }

  // For the context menu of each TimelineView in the pane: where the selection leads.
  virtual void addSelectionActions(QMenu& menu);

  void showEvent(QShowEvent* event) override;

 private:
  void catchUp();

  Document& document_;
  QStackedLayout* pages_;
  QVBoxLayout* column_;
  EmptyState* empty_;
  bool stale_ = true;
  bool must_reveal_ = true;
};

}  // namespace rollscope::ui
