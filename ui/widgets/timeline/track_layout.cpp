#include "ui/widgets/timeline/track_layout.h"

namespace rollscope::ui {

std::vector<PlacedTrack> placeTracks(const Tracks& tracks, int room_px) {
  std::vector<PlacedTrack> placed;
  int needed = 0;
  int wanted = 0;
  bool folded = false;
  for (const auto& track : tracks) {
    if (track->isHeading()) {
      folded = static_cast<const HeadingTrack&>(*track).folded;
    } else if (folded) {
      continue;
    }
    placed.push_back({track.get(), 0, track->height()});
    needed += track->height();
    wanted += track->max_growth;
  }
  const double granted = wanted > 0 ? std::clamp(static_cast<double>(room_px - needed) / wanted, 0.0, 1.0) : 0;
  int top = 0;
  for (PlacedTrack& place : placed) {
    place.top = top;
    place.height += static_cast<int>(place.track->max_growth * granted);
    top = place.bottom();
  }
  return placed;
}

}  // namespace rollscope::ui
