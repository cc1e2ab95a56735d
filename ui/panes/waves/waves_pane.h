// Wavefront occupancy above the events that caused it, down to single waves.
#pragma once

#include "ui/document/pane.h"
#include "ui/panes/waves/wave_tracks.h"
#include "ui/widgets/timeline/timeline_view.h"

class QComboBox;

namespace rollscope::ui {

class Legend;

class WavesPane : public Pane {
 public:
  explicit WavesPane(Document& document);

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QWidget* makeControls();
  void build();
  void present(const Snapshot& snapshot, trace::WaveLayout layout);
  void showUnit(std::size_t unit);
  void selectItem(const TrackItem& item);
  void showCurrentFrame();

  TimelineView* view_;
  QComboBox* color_by_ = nullptr;
  QComboBox* unit_ = nullptr;
  Legend* legend_ = nullptr;
  trace::WaveLayout wanted_;  // its null parts are being made
  std::unique_ptr<WaveTracks> tracks_;
  bool must_reveal_unit_ = false;
  Job job_;
};

}  // namespace rollscope::ui
