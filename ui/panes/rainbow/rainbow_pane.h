// The context timeline, with its controls. For a capture with no context state, it shows a MeasuredPane instead.
#pragma once

#include "ui/document/pane.h"
#include "ui/document/timeline_binding.h"
#include "ui/panes/rainbow/rainbow_tracks.h"

class QComboBox;

namespace rollscope::ui {

class Legend;
class OmittedFrames;

class RainbowPane : public Pane {
 public:
  explicit RainbowPane(Document& document);

  TimelineView& view() const { return *view_; }
  // Null until the first build is done.
  const RainbowTracks* tracks() const { return tracks_.get(); }

 protected:
  void rebuild() override;
  bool showsAllBlocks() const override { return true; }
  void showSelection(bool reveal) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QWidget* makeControls();
  void build();
  void present(std::unique_ptr<RainbowTracks> tracks, const EventClasses& classes);
  void selectItem(const TrackItem& item);
  void goToStall(bool forward);
  void goToBlocker();

  TimelineView* view_;
  TimelineBinding* binding_;
  OmittedFrames* omitted_ = nullptr;
  QWidget* contexts_ = nullptr;
  Pane* measured_ = nullptr;
  QWidget* run_ = nullptr;
  QComboBox* color_by_ = nullptr;
  Legend* legend_ = nullptr;
  QWidget* stall_buttons_ = nullptr;
  std::unique_ptr<RainbowTracks> tracks_;
  TimeRange framed_;  // the view that the pane last chose by itself; while that stays, the user has not moved
  std::uint32_t shown_frame_ = 0;
  bool must_reveal_when_built_ = false;
  Job job_;
};

}  // namespace rollscope::ui
