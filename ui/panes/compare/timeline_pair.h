// Two frames, one above the other, on one time axis.
#pragma once

#include <QWidget>
#include <array>

#include "core/timeline/frame_view.h"
#include "ui/panes/rainbow/rainbow_tracks.h"

namespace rollscope::ui {

class ElidedLabel;

class TimelinePair : public QWidget {
  Q_OBJECT

 public:
  struct Side {
    QString caption;
    Snapshot snapshot;
    std::shared_ptr<const FrameView> view;
  };

  TimelinePair();

  void setSides(const Side& before, const Side& after);
  TimelineView& view(std::size_t side) const { return *halves_.at(side).view; }
  void highlight(std::size_t side, std::optional<EventIndex> event);

 signals:
  void eventChosen(std::size_t side, rollscope::EventIndex event);

 private:
  struct Half {
    ElidedLabel* caption = nullptr;
    TimelineView* view = nullptr;
    std::shared_ptr<const FrameView> frame;
    std::unique_ptr<RainbowTracks> rainbow;
  };

  static void fill(Half& half, const Side& side);

  std::array<Half, 2> halves_;
};

}  // namespace rollscope::ui
