#include "ui/widgets/timeline/track_layout.h"

#include <algorithm>
#include <map>

namespace rollscope::ui {

namespace {

// Titles repeat under different headings.
QStringList laneKeys(const Tracks& tracks) {
  QStringList keys;
  int section = 0;
  for (const auto& track : tracks) {
    section += track->isHeading() ? 1 : 0;
    keys << QString::number(section) + (track->isHeading() ? QString() : ' ' + track->title);
  }
  return keys;
}

}  // namespace

void TrackChoices::remember(const Tracks& tracks) {
  order_ = laneKeys(tracks);
  for (qsizetype index = 0; index < order_.size(); ++index) {
    hidden_.remove(order_[index]);
    if (tracks[index]->hidden) {
      hidden_.insert(order_[index]);
    }
  }
}

void TrackChoices::applyTo(Tracks& tracks) const {
  const QStringList keys = laneKeys(tracks);
  // Those that are known trade places among themselves, which keeps each under its heading.
  std::vector<std::size_t> places;
  std::multimap<qsizetype, std::shared_ptr<Track>> known;
  for (std::size_t index = 0; index < tracks.size(); ++index) {
    const QString& key = keys[static_cast<qsizetype>(index)];
    tracks[index]->hidden = hidden_.contains(key);
    if (const qsizetype rank = order_.indexOf(key); rank >= 0) {
      places.push_back(index);
      known.emplace(rank, tracks[index]);
    }
  }
  auto place = places.begin();
  for (const auto& entry : known) {
    tracks[*place++] = entry.second;
  }
}

std::vector<PlacedTrack> placeTracks(const Tracks& tracks, int room_px) {
  std::vector<PlacedTrack> placed;
  int needed = 0;
  int wanted = 0;
  bool folded = false;
  for (const auto& track : tracks) {
    if (track->isHeading()) {
      folded = static_cast<const HeadingTrack&>(*track).folded;
    } else if (folded || track->hidden) {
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
