// The workgroups and races of one dispatch of a --check-races capture: the selected one, or else the first
// that races. It hides itself for any other capture.
#pragma once

#include <QPointer>

#include "ui/document/document.h"
#include "ui/panes/compute/conflict_strip.h"

namespace rollscope::ui {

class TimelineView;

class WorkgroupPanel : public QWidget {
  Q_OBJECT

 public:
  explicit WorkgroupPanel(Document& document);

  // The strip goes under `plot` where the two line up. `plot` may be null.
  void showFrame(std::shared_ptr<const Capture> capture, std::vector<races::CheckedDispatch> dispatches,
                 PlotCard* plot);
  void showDispatchAt(std::optional<EventIndex> event);
  std::optional<EventIndex> shownEvent() const { return shown_ ? std::optional(shown_->event) : std::nullopt; }

 signals:
  void chosen(const rollscope::ui::Selection& selection);

 private:
  QWidget* makeBar();
  void present(SharedDispatch dispatch);
  void step(int direction);
  QString summaryOf(const races::CheckedDispatch& dispatch) const;

  Document& document_;
  TimelineView* view_;
  QLabel* verdict_ = nullptr;
  QLabel* summary_ = nullptr;
  ConflictStrip* own_strip_;
  QPointer<PlotCard> plot_;
  QPointer<ConflictStrip> plot_strip_;

  std::shared_ptr<const Capture> capture_;
  std::shared_ptr<const std::vector<races::CheckedDispatch>> dispatches_;
  SharedDispatch shown_;
  std::shared_ptr<WorkgroupTrack> track_;
};

}  // namespace rollscope::ui
