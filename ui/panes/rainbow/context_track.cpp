#include "ui/panes/rainbow/context_track.h"

#include "ui/widgets/timeline/painting.h"

namespace rollscope::ui {
namespace {

constexpr double kRoomForNumberPx = 16;
constexpr double kRoomForCausePx = 72;

}  // namespace

ContextTrack::ContextTrack(std::uint8_t bank, std::shared_ptr<const timeline::LaneStack> draws,
                           std::shared_ptr<IntervalTrack> held)
    : IntervalTrack(QString("Context %1").arg(bank), std::move(draws)),
      number_(QString::number(bank)),
      held_(std::move(held)) {
  backdrop = held_;
}

// Before the first draw or after the last, where no draw can strike through a label.
TimeRange ContextTrack::longestPause(TimeRange context) const {
  TimeRange before = context;
  TimeRange after = context;
  for (const timeline::Lane& lane : lanes().rows()) {
    const std::size_t first = lane.firstFrom(context.begin);
    const std::size_t end = lane.firstFrom(context.end);
    if (first < end) {
      before.end = std::min(before.end, lane.range(first).begin);
      after.begin = std::max(after.begin, lane.range(end - 1).end);
    }
  }
  return before.length() > after.length() ? before : after;
}

void ContextTrack::paint(QPainter& painter, const TrackArea& area) const {
  IntervalTrack::paint(painter, area);
  if (held_->lit().rows().empty()) {
    return;
  }
  const auto [top, bottom] = held_->rowSpan(0, area.height);
  const timeline::Scale coarse(area.scale.range(), static_cast<int>(area.scale.width() / kRoomForNumberPx));
  for (const timeline::Mark& mark : held_->lit().rows().front().marks(coarse)) {
    if (mark.count > 1 || static_cast<double>(mark.range.length()) < coarse.ticksPerPixel()) {
      continue;
    }
    const TimeRange pause = longestPause(mark.range);
    const double left = std::max(area.scale.x(pause.begin), 0.0) + 1;
    const double room = std::min<double>(area.scale.x(pause.end), area.scale.width()) - left;
    const QString why = room >= kRoomForCausePx ? cause(mark.id) : QString();
    paintBarLabel(painter, QRectF(left, top, room, bottom - top), why.isEmpty() ? number_ : number_ + " · " + why,
                  held_->color(mark.id), false);
  }
}

}  // namespace rollscope::ui
