// One bank: solid where a draw is at work, over a paler bar for as long as its context is held.
#pragma once

#include "ui/widgets/timeline/interval_track.h"

namespace rollscope::ui {

class ContextTrack : public IntervalTrack {
 public:
  ContextTrack(std::uint8_t bank, std::shared_ptr<const timeline::LaneStack> draws,
               std::shared_ptr<IntervalTrack> held);

  void paint(QPainter& painter, const TrackArea& area) const override;

  // Why the context that starts with this draw was opened.
  std::function<QString(ItemId)> cause;

 private:
  TimeRange longestPause(TimeRange context) const;

  QString number_;
  std::shared_ptr<IntervalTrack> held_;
};

}  // namespace rollscope::ui
