// Gives each track of a timeline its place and height.
#pragma once

#include <vector>

#include "ui/widgets/timeline/track.h"

namespace rollscope::ui {

struct PlacedTrack {
  Track* track = nullptr;
  int top = 0;
  int height = 0;
  int bottom() const { return top + height; }
};

// Stacks the tracks that are not folded away, and shares out what is left of `room_px`.
std::vector<PlacedTrack> placeTracks(const Tracks& tracks, int room_px);

}  // namespace rollscope::ui
