// The context timeline, with its controls.
#pragma once

#include "ui/document/pane.h"
#include "ui/panes/rainbow/rainbow_tracks.h"

class QComboBox;

namespace rollscope::ui {

class Legend;

class RainbowPane : public Pane {
 public:
  explicit RainbowPane(Document& document);

  TimelineView& view() const { return *view_; }
  // Null until the first build is done.
  const RainbowTracks* tracks() const { return tracks_.get(); }

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QWidget* makeControls();
  void build();
  void present(std::unique_ptr<RainbowTracks> tracks, const EventClasses& classes);
  void showCurrentFrame();
  void selectItem(const TrackItem& item);
  void goToStall(bool forward);
  void goToBlocker();

  TimelineView* view_;
  QWidget* run_ = nullptr;
  QComboBox* color_by_ = nullptr;
  Legend* legend_ = nullptr;
  QWidget* stall_buttons_ = nullptr;
  std::unique_ptr<RainbowTracks> tracks_;
  TimeRange framed_;  // what showCurrentFrame() last showed; while that is in view, the user has not moved
  bool must_reveal_when_built_ = false;
  Job job_;
};

}  // namespace rollscope::ui
