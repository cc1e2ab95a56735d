#include "core/analysis/events/event_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/rolls/draw_state.h"
#include "core/model/event_times.h"

namespace rollscope {
namespace {

using Value = std::optional<std::int64_t>;

// There are fewer than 63 states, so a cause's mask has a bit to spare.
constexpr std::int64_t kRedundantCause = std::int64_t{1} << 62;

Value causeOf(const Block& block, std::size_t row) {
  if (!block.rolls) {
    return std::nullopt;
  }
  return block.has(row, kRolled)
             ? block.rolls->setOf(row).blamedStates() | (block.has(row, kRedundant) ? kRedundantCause : 0)
             : 0;
}

// A draw's vertices times its instances, or a dispatch's workgroups.
Value sizeOf(const Block& block, std::size_t row) {
  const rscap::Commands& events = block.events;
  if (events.size_x.empty() || events.kind[row] == EventKind::kBarrier || block.has(row, rscap::kSizeUnknown)) {
    return std::nullopt;
  }
  const double size = static_cast<double>(events.size_x[row]) * valueAt(events.size_y, row) *
                      (block.isDraw(row) ? 1 : valueAt(events.size_z, row));
  return static_cast<std::int64_t>(std::min(size, 1e18));
}

Value picoseconds(std::optional<double> ns) {
  constexpr double kMost = 4e18;  // 46 days
  return ns ? Value(std::llround(std::clamp(*ns * kPicosecondsPerNs, -kMost, kMost))) : std::nullopt;
}

}  // namespace

EventRows::EventRows(std::shared_ptr<const Capture> capture, std::shared_ptr<const CaptureSchedule> schedule)
    : capture_(std::move(capture)), schedule_(std::move(schedule)) {}

RowTimes EventRows::times(const EventRef& event) const {
  const EventTimes times = schedule_->times(event);
  const auto ns = [](std::optional<Ticks> time) { return time ? std::optional(time->fineNs()) : std::nullopt; };
  return {ns(times.start), ns(times.duration), times.duration ? times.basis : std::nullopt, ns(times.stall),
          times.context};
}

std::optional<Clock> EventRows::clock() const {
  const Schedule* const schedule = schedule_->first();
  const bool stamped = !capture_->trace && capture_->info.timing != rscap::Timing::kNone;
  return schedule != nullptr && schedule->clock.hz > 0 && !stamped ? std::optional(schedule->clock) : std::nullopt;
}

std::optional<std::int64_t> EventRows::value(const EventRef& event, EventColumn column) const {
  const Block& block = *event.block;
  switch (column) {
    case EventColumn::kIndex:
      return block.first_event + event.row;
    case EventColumn::kName:
      return valueAt(block.events.name, event.row);
    case EventColumn::kDuration:
      return picoseconds(times(event).duration_ns);
    case EventColumn::kStall:
      return picoseconds(times(event).stall_ns);
    case EventColumn::kContext:
      return times(event).context;
    case EventColumn::kCause:
      return causeOf(block, event.row);
    case EventColumn::kLabel:
      return valueAt(block.events.label, event.row);
    case EventColumn::kPipeline:
      return valueAt(block.events.pipeline, event.row);
    case EventColumn::kSize:
      return sizeOf(block, event.row);
    case EventColumn::kStart:
      return picoseconds(times(event).start_ns);
    case EventColumn::kFrame:
      return block.frame;
    default:
      return static_cast<std::int64_t>(block.events.kind[event.row]);
  }
}

bool EventRows::isText(EventColumn column) {
  using enum EventColumn;
  return column == kName || column == kCause || column == kLabel || column == kPipeline || column == kKind;
}

bool EventRows::isTime(EventColumn column) {
  return column == EventColumn::kDuration || column == EventColumn::kStall || column == EventColumn::kStart;
}

std::string EventRows::text(EventColumn column, std::int64_t value) const {
  switch (column) {
    case EventColumn::kName:
      return std::string(capture_->names.text(value));
    case EventColumn::kCause:
      return ((value & kRedundantCause) != 0 ? "redundant: " : "") + describeStates(value & ~kRedundantCause, 64);
    case EventColumn::kLabel:
      return capture_->names.labelPath(value);
    case EventColumn::kPipeline:
      return capture_->names.pipelineName(value);
    case EventColumn::kKind:
      return std::string(kindName(static_cast<EventKind>(value)));
    default:
      return isTime(column) ? fmt::format("{}", static_cast<double>(value) / kPicosecondsPerNs) : std::to_string(value);
  }
}

std::string_view columnName(EventColumn column) {
  constexpr std::string_view kNames[kEventColumns] = {"index", "name",     "duration", "stall", "context", "cause",
                                                      "label", "pipeline", "size",     "start", "frame",   "kind"};
  return kNames[static_cast<std::size_t>(column)];
}

}  // namespace rollscope
