// One frame as it was measured: submissions, queues and repeats, and beneath them the program's own plots.
#pragma once

#include <QTimer>

#include "core/analysis/kernels/annotations.h"
#include "core/analysis/kernels/checked_dispatches.h"
#include "ui/document/pane.h"
#include "ui/document/timeline_binding.h"
#include "ui/panes/compute/compute_tracks.h"

class QHBoxLayout;
class QLabel;
class QPushButton;

class QSplitter;

namespace rollscope::ui {

class PlotCard;
class RepeatCard;
class WorkgroupPanel;

class ComputePane : public Pane {
  Q_OBJECT

 public:
  explicit ComputePane(Document& document);

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;
  void hideEvent(QHideEvent* event) override;

 private:
  QWidget* makeBar();

  QWidget* makeCards();
  void present(std::unique_ptr<ComputeTracks> tracks, compute::FrameAnnotations annotations,
               std::vector<races::CheckedDispatch> checked);
  void showSummary(const std::vector<compute::ResultCheck>& checks);
  void showCharts(std::vector<compute::Chart> charts);
  void showFold(const compute::Fold* fold);
  void highlightSelection(bool reveal);
  void selectItem(const TrackItem& item);
  void setPlaying(bool playing);
  void playNextFrame();

  TimelineView* view_;
  TimelineBinding* binding_;
  QSplitter* splitter_ = nullptr;
  WorkgroupPanel* workgroups_;
  QLabel* verdict_ = nullptr;
  QLabel* summary_ = nullptr;
  QLabel* timing_ = nullptr;

  QPushButton* play_ = nullptr;

  QWidget* cards_ = nullptr;
  QHBoxLayout* card_row_ = nullptr;
  RepeatCard* repeat_ = nullptr;
  std::vector<PlotCard*> plots_;
  QTimer play_timer_;

  std::unique_ptr<ComputeTracks> tracks_;
  std::optional<std::uint32_t> wanted_frame_;  // shown, or being laid out
  bool laying_out_ = false;
  bool must_reveal_when_built_ = false;
  Job job_;
};

}  // namespace rollscope::ui
