// Wavefront occupancy above the events that caused it, down to single waves.
#pragma once

#include "ui/document/pane.h"
#include "ui/document/timeline_binding.h"
#include "ui/panes/waves/wave_tracks.h"

class QCheckBox;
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
  void layOutAnew();

  TimelineView* view_;
  TimelineBinding* binding_;
  QCheckBox* fold_ = nullptr;
  QComboBox* color_by_ = nullptr;
  QComboBox* unit_ = nullptr;
  Legend* legend_ = nullptr;
  trace::WaveLayout wanted_;  // its null parts are being made
  std::unique_ptr<WaveTracks> tracks_;
  Snapshot laid_out_;
  std::uint32_t shown_frame_ = 0;
  bool axis_is_new_ = true;
  bool must_reveal_unit_ = false;
  Job job_;
};

}  // namespace rollscope::ui
