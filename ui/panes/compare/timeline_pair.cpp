#include "ui/panes/compare/timeline_pair.h"

#include <QBoxLayout>

#include "ui/document/event_text.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr int kCompactRowHeight = 15;

Tracks measuredTracks(const Snapshot& snapshot, const std::shared_ptr<const FrameView>& view) {
  const auto track = [&](const char* title, const timeline::LaneStack& lanes, const char* noun) {
    auto made = std::make_shared<IntervalTrack>(title, std::shared_ptr<const timeline::LaneStack>(view, &lanes));
    made->noun = noun;
    made->describe = [snapshot](const TrackItem& item, const timeline::TimeFormat& format) {
      return eventSummary(snapshot, item.id, format.unit);
    };
    return made;
  };
  const auto work = track("GPU work", view->work, "event");
  work->row_height = 36;
  work->color = [view](ItemId event) { return workColor(*view->capture, event); };
  const auto barriers = track("Barriers", view->barriers, "barrier");
  barriers->color = [](ItemId) { return theme().barrier; };
  return {work, barriers};
}

}  // namespace

TimelinePair::TimelinePair() {
  QVBoxLayout* column = makeFlushColumn(this);
  const auto axis = std::make_shared<TimeAxis>();
  for (std::size_t side = 0; side < halves_.size(); ++side) {
    Half& half = halves_.at(side);
    half.caption = new ElidedLabel({}, TextStyle::kStrong);
    half.caption->setContentsMargins(10, 5, 10, 3);
    half.view = new TimelineView(axis);
    half.view->setAccessibleName(side == 0 ? "Timeline before" : "Timeline after");
    column->addWidget(half.caption);
    column->addWidget(half.view, 1);
    connect(half.view, &TimelineView::itemSelected, this, [this, side](const TrackItem& item) {
      const auto& rainbow = halves_.at(side).rainbow;
      if (const auto event = rainbow ? rainbow->eventOf(item) : std::optional<EventIndex>(item.id)) {
        emit eventChosen(side, *event);
      }
    });
  }
  setFocusProxy(halves_[0].view);
}

void TimelinePair::setSides(const Side& before, const Side& after) {
  fill(halves_[0], before);
  fill(halves_[1], after);
  view(0).axis().setExtent({0, std::max<Time>({before.view->extent().end, after.view->extent().end, 1})},
                           timeline::TickRate::nanoseconds());
}

void TimelinePair::fill(Half& half, const Side& side) {
  Snapshot snapshot = side.snapshot;
  snapshot.capture = side.view->capture;
  snapshot.schedule = side.view->schedule;
  half.frame = side.view;
  half.caption->setText(side.caption);
  if (!side.view->rainbow) {
    half.rainbow.reset();
    half.view->setTracks(measuredTracks(snapshot, side.view));
    half.view->setCornerText(side.view->extent().end > 0 ? "measured" : "no times");
    return;
  }
  half.rainbow = std::make_unique<RainbowTracks>(snapshot, side.view->rainbow);
  const Tracks tracks = half.rainbow->compact();
  for (const auto& track : tracks) {
    if (auto* bars = dynamic_cast<IntervalTrack*>(track.get())) {
      bars->row_height = kCompactRowHeight;
    }
  }
  half.view->setTracks(tracks);
  half.view->setCornerText(scheduleBasisText(snapshot));
}

void TimelinePair::highlight(std::size_t side, std::optional<EventIndex> event) {
  const Half& half = halves_.at(side);
  if (!half.rainbow) {
    return;
  }
  half.view->setHighlights({});
  half.view->setLinks({});
  if (event && half.frame->holds(*event)) {
    half.rainbow->highlight(*half.view, *event);
  }
}

}  // namespace rollscope::ui
