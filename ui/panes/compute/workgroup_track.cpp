#include "ui/panes/compute/workgroup_track.h"

#include <QPainter>
#include <QPainterPath>

#include "ui/widgets/timeline/painting.h"

namespace rollscope::ui {
namespace {

constexpr int kGroupMarginPx = 4;
constexpr double kTallestGroupPx = 22;
constexpr int kMostConflictsDescribed = 6;
constexpr double kWidestLinkPx = 26;

}  // namespace

QColor withinGroupColor() { return theme().rainbow.at(1); }

WorkgroupTrack::WorkgroupTrack(SharedDispatch dispatch) : Track("Workgroups"), dispatch_(std::move(dispatch)) {
  subtitle = rowCount() == 1 ? "only one" : QString("0 to %1 ↓").arg(countText(rowCount() - 1));
  help =
      "Each workgroup's first start and last end, by the shader clock. A red arc at the left joins two that race; "
      "when they did is unknown. An amber edge marks one whose own invocations do. Bars that "
      "line up are no proof of order: caches can keep their data many steps apart.";
  max_growth = 600;
  for (const races::BufferRaces& buffer : dispatch_->races) {
    for (const hazards::Conflict& conflict : buffer.region.conflicts) {
      if (!races::isBetweenGroups(conflict)) {
        racing_within_.insert(conflict.first_group);
      } else if (dispatch_->isTimed(conflict.first_group) && dispatch_->isTimed(conflict.second_group)) {
        links_.emplace(conflict.first_group, conflict.second_group);
      }
    }
  }
}

int WorkgroupTrack::height() const { return 40; }

int WorkgroupTrack::rowCount() const { return std::max(1, static_cast<int>(dispatch_->check.group_end_ns.size())); }

double WorkgroupTrack::pitch(int track_height) const {
  return std::min(kTallestGroupPx, static_cast<double>(track_height - 2 * kGroupMarginPx) / rowCount());
}

std::pair<int, int> WorkgroupTrack::rowSpan(int row, int track_height) const {
  const double step = pitch(track_height);
  const int top = kGroupMarginPx + static_cast<int>(row * step);
  const int next = kGroupMarginPx + static_cast<int>((row + 1) * step);
  return {top, std::max(top + 1, next - (step >= 3 ? 1 : 0))};
}

TimeRange WorkgroupTrack::rangeOf(std::uint32_t group) const {
  return {static_cast<Time>(dispatch_->check.group_start_ns[group]),
          static_cast<Time>(dispatch_->check.group_end_ns[group])};
}

TimeRange WorkgroupTrack::extent() const {
  const std::vector<std::uint64_t>& ends = dispatch_->check.group_end_ns;
  return {0, ends.empty() ? 1 : static_cast<Time>(*std::max_element(ends.begin(), ends.end()))};
}

void WorkgroupTrack::paint(QPainter& painter, const TrackArea& area) const {
  const QColor fill = mix(theme().surface, theme().accent, 0.35);
  for (int group = 0; group < rowCount(); ++group) {
    if (!dispatch_->isTimed(group)) {
      continue;
    }
    const auto [top, bottom] = rowSpan(group, area.height);
    const double left = area.scale.clampedX(rangeOf(group).begin);
    const QRectF bar(left, top, std::max(area.scale.clampedX(rangeOf(group).end) - left, 1.0), bottom - top);
    painter.fillRect(bar, fill);
    if (racing_within_.contains(group)) {
      painter.fillRect(bar.adjusted(0, bar.height() - std::clamp(bar.height() / 5, 1.0, 2.0), 0, 0),
                       withinGroupColor());
    }
    if (bar.height() >= painter.fontMetrics().height() - 2) {
      paintBarLabel(painter, bar, QString::number(group), fill, false);
    }
  }
}

// A race has no time, so its link stays off the axis.
void WorkgroupTrack::paintMargin(QPainter& painter, const TrackArea& area) const {
  const auto middle = [&](std::uint32_t group) {
    const auto [top, bottom] = rowSpan(static_cast<int>(group), area.height);
    return (top + bottom) / 2.0;
  };
  QPainterPath arcs;
  for (const auto& [first, second] : links_) {
    const double reach = std::min(kWidestLinkPx, 10 + std::abs(middle(second) - middle(first)) / 2);
    arcs.moveTo(-2, middle(first));
    arcs.cubicTo(-reach, middle(first), -reach, middle(second), -2, middle(second));
  }
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.strokePath(arcs, QPen(theme().tone(Tone::kCritical), 1.5));
  painter.restore();
}

std::optional<TrackItem> WorkgroupTrack::itemAt(const TrackArea& area, QPoint point) const {
  const auto group = static_cast<int>(std::max(point.y() - kGroupMarginPx, 0) / pitch(area.height));
  if (!dispatch_->isTimed(group)) {
    return std::nullopt;
  }
  return TrackItem{this, group, rangeOf(group), static_cast<ItemId>(group)};
}

std::optional<TrackItem> WorkgroupTrack::itemBeside(int row, Time time, bool forward) const {
  if (!dispatch_->isTimed(row) || (forward ? rangeOf(row).begin <= time : rangeOf(row).begin >= time)) {
    return std::nullopt;
  }
  return TrackItem{this, row, rangeOf(row), static_cast<ItemId>(row)};
}

RichText WorkgroupTrack::tooltip(const TrackArea& area, QPoint point) const {
  const std::optional<TrackItem> item = itemAt(area, point);
  return item ? describe(item->id, area.format) : RichText();
}

RichText WorkgroupTrack::describe(std::uint32_t group, const timeline::TimeFormat& format) const {
  RichText text;
  text.title(QString("Workgroup %1").arg(group))
      .row("Start", toQString(format.duration(rangeOf(group).begin)) + " after the first")
      .row("Duration", toQString(format.duration(rangeOf(group).length())))
      .note("Measured, and distorted by the race check.");
  for (const races::BufferRaces& buffer : dispatch_->races) {
    int described = 0;
    for (const hazards::Conflict& conflict : buffer.region.conflicts) {
      if ((conflict.first_group != group && conflict.second_group != group) || described == kMostConflictsDescribed) {
        continue;
      }
      if (described++ == 0) {
        text.subheading("In " + toQString(buffer.description));
      }
      text.paragraph(toQString(buffer.describe(conflict)),
                     races::isBetweenGroups(conflict) ? Tone::kCritical : Tone::kWarning);
    }
  }
  return text;
}

}  // namespace rollscope::ui
