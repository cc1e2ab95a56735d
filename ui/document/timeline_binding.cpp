#include "ui/document/timeline_binding.h"

#include <QEvent>
#include <QMenu>
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "ui/document/scope_actions.h"
#include "ui/widgets/timeline/interval_track.h"

namespace rollscope::ui {
namespace {

constexpr EventIndex kNeighbours = 2;

using SharedLanes = std::shared_ptr<const timeline::LaneStack>;

struct EventLanes {
  SharedLanes all;
  std::function<EventIndex(ItemId)> event_of;
  SharedLanes counted;
  SharedLanes lit;
};

struct Dimming {
  std::vector<EventLanes> lanes;
  std::shared_ptr<const timeline::Lane> lit_time;
};

std::vector<std::shared_ptr<IntervalTrack>> eventTracksOf(const TimelineView& view) {
  std::vector<std::shared_ptr<IntervalTrack>> found;
  for (const auto& shown : view.tracks()) {
    for (auto track = std::dynamic_pointer_cast<IntervalTrack>(shown); track;
         track = std::dynamic_pointer_cast<IntervalTrack>(track->backdrop)) {
      if (track->event_of) {
        found.push_back(track);
      }
    }
  }
  return found;
}

SharedLanes onlyEvents(const EventLanes& lanes, const std::vector<bool>& wanted) {
  std::vector<timeline::Lane> rows;
  for (const timeline::Lane& lane : lanes.all->rows()) {
    timeline::Lane& kept = rows.emplace_back();
    for (std::size_t index = 0; index < lane.size(); ++index) {
      if (valueAt(wanted, lanes.event_of(lane.id(index)))) {
        kept.append(lane.range(index), lane.id(index));
      }
    }
  }
  return std::make_shared<const timeline::LaneStack>(std::move(rows));
}

// In each frame, from the first thing that counts to the last.
timeline::Lane countedTime(const std::vector<EventLanes>& all, const timeline::TimeMap& map) {
  std::map<Time, std::optional<TimeRange>> by_frame;
  for (const EventLanes& lanes : all) {
    for (const timeline::Lane& lane : lanes.counted->rows()) {
      for (std::size_t first = 0; first < lane.size();) {
        const TimeRange frame = map.frameAround(lane.range(first).begin);
        const std::size_t end = std::max(lane.firstFrom(frame.end), first + 1);
        by_frame[frame.begin] =
            timeline::joined(by_frame[frame.begin], {lane.range(first).begin, lane.range(end - 1).end});
        first = end;
      }
    }
  }
  timeline::Lane lit;
  for (const auto& entry : by_frame) {
    lit.append(entry.second.value_or(TimeRange{}), 0);
  }
  return lit;
}

Dimming dimmingOf(std::vector<EventLanes> all, const Snapshot& snapshot, const EventMarks::Matches& matches,
                  const timeline::TimeMap& map) {
  const bool scoped = snapshot.in_scope != nullptr;
  std::vector<bool> found(matches && !matches->empty() ? matches->back() + 1 : 0);
  for (std::size_t index = 0; matches && index < matches->size(); ++index) {
    found[(*matches)[index]] = true;
  }
  for (EventLanes& lanes : all) {
    lanes.counted = scoped ? onlyEvents(lanes, *snapshot.in_scope) : nullptr;
    lanes.lit = matches ? onlyEvents(lanes, found) : lanes.counted;
  }
  auto lit_time = scoped ? std::make_shared<const timeline::Lane>(countedTime(all, map)) : nullptr;
  return {std::move(all), std::move(lit_time)};
}

}  // namespace

TimelineBinding::TimelineBinding(Document& document, TimelineView& view, ItemOf item_of)
    : QObject(&view), document_(document), view_(view), item_of_(std::move(item_of)) {
  view.installEventFilter(this);
  allowRangeScope(true);
  // Queued, so that the pane has given the axis its new extent.
  connect(&view, &TimelineView::tracksReplaced, this, &TimelineBinding::dim, Qt::QueuedConnection);
  connect(&document, &Document::changed, this, &TimelineBinding::dim);
  connect(&document.marks(), &EventMarks::matchesChanged, this, &TimelineBinding::dim);
  connect(&document.marks(), &EventMarks::bookmarksChanged, this, &TimelineBinding::flagBookmarks);
  connect(&view, &TimelineView::menuOpening, this, &TimelineBinding::fillMenu);
  connect(&view, &TimelineView::activated, this, [this] {
    if (const std::vector<Scope> parts = partsChosen(); !parts.empty()) {
      document_.setScope(narrowed(document_.scope(), parts.back()));
    }
  });
}

void TimelineBinding::allowRangeScope(bool allowed) {
  range_scope_allowed_ = allowed;
  view_.setMarkedHint(allowed ? "  ·  Enter makes it the scope" : "");
}

bool TimelineBinding::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Show) {
    // The pane goes to a selected event, which matters more than all of the scope does.
    shown_scope_ = document_.selection().event ? document_.snapshot().scope : shown_scope_;
    dim();
  }
  return false;
}

void TimelineBinding::dim() {
  if (!view_.isVisible() || !document_.hasSnapshot() || view_.tracks().empty()) {
    return;
  }
  flagBookmarks();
  const auto tracks = eventTracksOf(view_);
  std::vector<EventLanes> lanes;
  lanes.reserve(tracks.size());
  for (const auto& track : tracks) {
    lanes.push_back({track->sharedLanes(), track->event_of});
  }
  job_.start([lanes, snapshot = document_.snapshot(), matches = document_.marks().matches(),
              map = view_.axis().map()] { return dimmingOf(lanes, snapshot, matches, *map); },
             [this, tracks](const Dimming& dimming) {
               for (std::size_t index = 0; index < tracks.size(); ++index) {
                 tracks[index]->setSubsets(dimming.lanes[index].counted, dimming.lanes[index].lit);
               }
               view_.setLitTime(dimming.lit_time);
               showScope(dimming.lit_time ? *dimming.lit_time : timeline::Lane());
             });
}

// Another frame alone is no reason to zoom.
void TimelineBinding::showScope(const timeline::Lane& lit) {
  Scope scope = document_.snapshot().scope;
  scope.frames = shown_scope_.frames;
  if (std::exchange(shown_scope_, scope) == scope || lit.empty()) {
    return;
  }
  TimeAxis& axis = view_.axis();
  const TimeRange frame = axis.map()->frameRange(document_.currentFrameNumber());
  const std::size_t place = std::min(lit.firstFrom(frame.begin), lit.size() - 1);
  axis.setMarked(std::nullopt);
  axis.zoomTo(scope.time_ns ? lit.extent() : lit.range(place));
}

void TimelineBinding::flagBookmarks() {
  std::vector<Time> times;
  for (const EventIndex event : document_.marks().bookmarks()) {
    if (const std::optional<TrackItem> item = item_of_(event)) {
      times.push_back(item->range.begin);
    }
  }
  view_.setFlags(std::move(times));
}

void TimelineBinding::reveal(const TrackItem& item, EventIndex event) const {
  const TimeRange frame = view_.axis().map()->frameAround(item.range.middle());
  TimeRange around = item.range;
  for (EventIndex other = event - std::min(event, kNeighbours); other <= event + kNeighbours; ++other) {
    if (const std::optional<TrackItem> beside = item_of_(other); beside && frame.contains(beside->range.begin)) {
      around = timeline::joined(around, beside->range);
    }
  }
  view_.reveal(item, around);
}

std::optional<EventIndex> TimelineBinding::highlightedEvent() const {
  const auto* track =
      view_.highlights().empty() ? nullptr : dynamic_cast<const IntervalTrack*>(view_.highlights().front().track);
  const auto event = track != nullptr && track->event_of ? std::optional(track->event_of(view_.highlights().front().id))
                                                         : std::nullopt;
  return event && document_.capture().locate(*event).block != nullptr ? event : std::nullopt;
}

std::vector<Scope> TimelineBinding::partsChosen() const {
  const TimeAxis& axis = view_.axis();
  if (const std::optional<TimeRange>& marked = axis.marked(); marked && range_scope_allowed_) {
    const auto ns = [&](Time place) {
      return std::llround(static_cast<double>(axis.map()->realAt(place)) * axis.format().rate.ns_per_tick);
    };
    return {{.time_ns = TimeRange{ns(marked->begin), ns(marked->end)}}};
  }
  if (const std::optional<EventIndex> event = highlightedEvent()) {
    return partsOfEvent(document_.capture(), *event);
  }
  const auto* track =
      view_.highlights().empty() ? nullptr : dynamic_cast<const IntervalTrack*>(view_.highlights().front().track);
  return track != nullptr ? track->scopesOf(view_.highlights().front().id) : std::vector<Scope>();
}

void TimelineBinding::fillMenu(QMenu& menu) {
  const std::optional<EventIndex> event = highlightedEvent();
  const std::vector<Scope> parts = partsChosen();
  const bool is_range = !parts.empty() && parts.back().time_ns;
  menu.addSeparator();
  if (is_range) {
    menu.addAction("Only the marked range\tEnter", &view_, &TimelineView::activated);
  }
  if (event) {
    menu.addAction(
        document_.marks().bookmarks().contains(*event) ? "Remove its bookmark\tCtrl+B" : "Bookmark it\tCtrl+B", this,
        [this, marked = *event] { document_.marks().toggleBookmark(marked); });
  }
}

}  // namespace rollscope::ui
