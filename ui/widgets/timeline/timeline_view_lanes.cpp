#include <QMenu>
#include <algorithm>

#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {

const Track* TimelineView::highlightedLane() const {
  const PlacedTrack* place = highlights_.empty() ? nullptr : placeOf(highlights_.front().track);
  return place != nullptr ? place->track : nullptr;
}

void TimelineView::keepLaneChoices() {
  choices_.remember(tracks_);
  layOut();
  updateGeometry();
}

void TimelineView::moveLane(const Track* lane, const Track* target) {
  const auto place = [this](const Track* track) {
    return std::find_if(tracks_.begin(), tracks_.end(), [track](const auto& each) { return each.get() == track; });
  };
  const auto from = place(lane);
  const auto to = place(target);
  if (from == tracks_.end() || to == tracks_.end()) {
    return;
  }
  const auto first = std::min(from, to);
  const auto end = std::max(from, to) + 1;
  if (std::none_of(first, end, [](const auto& track) { return track->isHeading(); })) {
    std::rotate(first, from < to ? from + 1 : from, end);
    keepLaneChoices();
  }
}

void TimelineView::stepLane(const Track* lane, bool down) {
  const PlacedTrack* place = lane != nullptr ? placeOf(lane) : nullptr;
  if (place != nullptr && place != (down ? &placed_.back() : &placed_.front())) {
    moveLane(lane, place[down ? 1 : -1].track);
  }
}

void TimelineView::addLaneActions(QMenu& menu, const Track* lane) {
  const auto set_hidden = [this](const std::shared_ptr<Track>& track, bool hidden) {
    track->hidden = hidden;
    keepLaneChoices();
  };
  menu.addSeparator();
  auto* all = new QMenu("&Lanes", &menu);
  all->addAction("Show all", this, [this, set_hidden] {
    for (const auto& track : tracks_) {
      set_hidden(track, false);
    }
  });
  all->addSeparator();
  for (const auto& track : tracks_) {
    const QString title = QString(track->title).replace('&', "&&");
    if (track->isHeading()) {
      all->addSection(title);
      continue;
    }
    QAction* shown = all->addAction(title, this, [set_hidden, track](bool on) { set_hidden(track, !on); });
    shown->setCheckable(true);
    shown->setChecked(!track->hidden);
    if (track.get() == lane) {
      menu.addAction("&Hide the lane " + title, this, [set_hidden, track] { set_hidden(track, true); });
      menu.addAction("Move it &up\tCtrl+Up", this, [this, track] { stepLane(track.get(), false); });
      menu.addAction("Move it &down\tCtrl+Down", this, [this, track] { stepLane(track.get(), true); });
    }
  }
  menu.addMenu(all);
}

}  // namespace rollscope::ui
