// Gives each track of a timeline its place and height.
#pragma once

#include <QSet>
#include <QStringList>
#include <vector>

#include "ui/widgets/timeline/track.h"

namespace rollscope::ui {

struct PlacedTrack {
  Track* track = nullptr;
  int top = 0;
  int height = 0;
  int bottom() const { return top + height; }
};

// The order that the user gave the tracks, and those that they hid, for the tracks that next take their place.
class TrackChoices {
 public:
  void remember(const Tracks& tracks);
  void applyTo(Tracks& tracks) const;

 private:
  QStringList order_;
  QSet<QString> hidden_;
};

// Stacks the tracks that are not hidden or folded away, and shares out what is left of `room_px`.
std::vector<PlacedTrack> placeTracks(const Tracks& tracks, int room_px);

}  // namespace rollscope::ui
