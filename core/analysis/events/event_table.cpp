#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/analysis/events/frame_start.h"
#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/tables.h"
#include "core/model/terms.h"

namespace rollscope {
namespace {

struct EventRow {
  const Names* names = nullptr;
  const CaptureSchedule* schedule = nullptr;
  mutable StartInFrame start_in_frame;
  EventRef place;
  mutable std::optional<EventTimes> known_times;

  const Block& block() const { return *place.block; }
  EventKind kind() const { return block().events.kind[place.row]; }
  bool has(std::uint16_t flag) const { return block().has(place.row, flag); }
  std::uint32_t in(std::vector<std::uint32_t> rscap::Commands::*column) const {
    return valueAt(block().events.*column, place.row);
  }
  const EventTimes& times() const { return known_times ? *known_times : known_times.emplace(schedule->times(place)); }
};

// Neighbouring events mostly share a text that is slow to put together.
template <typename KeyOf, typename TextOf>
Field<EventRow> cachedText(Column column, KeyOf key_of, TextOf text_of) {
  Field<EventRow> field(std::move(column), [](const EventRow&) { return Cell(); });
  field.cell = [key_of, text_of,
                texts = std::unordered_map<std::uint64_t, std::string>()](const EventRow& event) mutable {
    constexpr std::size_t kMostKept = 1024;
    if (texts.size() > kMostKept) {
      texts.clear();
    }
    const auto [entry, is_new] = texts.try_emplace(key_of(event));
    return Cell(is_new ? entry->second = text_of(event) : entry->second);
  };
  return field;
}

Cell drawFlag(const EventRow& event, std::uint16_t flag) {
  if (event.kind() != EventKind::kDraw) {
    return Cell::Inapplicable();
  }
  return event.block().rolls ? Cell(event.has(flag)) : Cell();
}

// There are fewer than 63 states, so a cause's mask has a bit to spare.
constexpr StateMask kRedundantBit = StateMask{1} << 63;

StateMask causeMask(const EventRow& event) {
  return event.block().rolls && event.has(kRolled)
             ? event.block().rolls->setOf(event.place.row).blamedStates() | (event.has(kRedundant) ? kRedundantBit : 0)
             : 0;
}

std::string causeWords(const EventRow& event) {
  return (event.has(kRedundant) ? "redundant: " : "") + describeStates(causeMask(event) & ~kRedundantBit, 64);
}

Cell ifSized(const EventRow& event, std::int64_t size) {
  if (event.kind() == EventKind::kBarrier) {
    return Cell::Inapplicable();
  }
  return event.block().events.size_x.empty() || event.has(rscap::kSizeUnknown) ? Cell() : Cell(size);
}

Cell totalSize(const EventRow& event) {
  using rscap::Commands;
  const double size = 1.0 * event.in(&Commands::size_x) * event.in(&Commands::size_y) *
                      (event.kind() == EventKind::kDraw ? 1 : event.in(&Commands::size_z));
  return ifSized(event, static_cast<std::int64_t>(std::min(size, 1e18)));
}

Cell passNumber(const EventRow& event) {
  if (const RenderPass* const pass = event.block().passOf(event.place.row)) {
    return pass->number;
  }
  return event.kind() == EventKind::kDraw ? Cell() : Cell(Cell::Inapplicable());
}

std::vector<Field<EventRow>> eventFields(const TableSource& source) {
  using enum Unit;
  using rscap::Commands;
  using Row = const EventRow&;
  const Capture& capture = *source.capture;
  const bool has_contexts = source.needSchedule()->first() != nullptr;
  const bool has_frames = source.spansFrames();
  const bool has_passes = std::any_of(capture.blocks.begin(), capture.blocks.end(), [](const auto& block) {
    return !block->passes.empty() && block->passes.back().number > 0;
  });
  // People are spared a column that is the same, or unknown, throughout.
  const auto only_if = [](bool useful, const char* title) { return useful ? title : ""; };
  const char* const run = source.run == Run::kLight ? "light" : "heavy";
  constexpr auto kSum = Column::Total::kSum;
  return {
      {{"index", "#", kNumber, "The event's number in the capture."},
       [](Row e) { return e.block().first_event + e.place.row; }},
      {{"frame", only_if(has_frames, "Frame"), kNumber}, [](Row e) { return e.block().frame; }},
      {{"kind", "Kind"}, [](Row e) { return kindName(e.kind()); }},
      {{"name", "Name"}, [](Row e) { return e.names->text(e.in(&Commands::name)); }},
      cachedText(
          {"label", only_if(capture.names.labelCount() > 0, "Label")}, [](Row e) { return e.in(&Commands::label); },
          [](Row e) { return e.names->labelPath(e.in(&Commands::label)); }),
      {{"context", only_if(has_contexts, "Context"), kContext, terms::kContext},
       [](Row e) { return e.kind() == EventKind::kBarrier ? Cell(Cell::Inapplicable()) : Cell(e.times().context); }},
      {{"start_ns", "", kInstant}, [](Row e) { return e.times().start; }},
      {{"", "Start", kInstant, "From the start of its frame. Files count start_ns from that of the capture."},
       [](Row e) { return e.start_in_frame(e.place); }},
      // Only for a filter's bare words to be looked for in.
      {{"", ""}, [](Row e) { return e.names->text(e.in(&Commands::calls)); }},
      {{"end_ns", "", kInstant}, [](Row e) { return e.times().end; }},
      {{"stall_ns", only_if(has_contexts, "Stall"), kDuration, terms::kStall, Basis::kModelled, kSum},
       [](Row e) { return e.times().stall; }},
      {{"basis", "Basis", kText, "Where the start and the duration come from.", {}, Column::Total::kDistinct},
       [](Row e) { return e.times().basis ? Cell(basisName(*e.times().basis)) : Cell(); }},
      {{"run", ""}, [run, &capture](Row e) { return canModel(capture, e.block()) ? run : ""; }},
      cachedText(
          {"pipeline", only_if(capture.names.pipelineCount() > 0, "Pipeline")},
          [](Row e) { return e.in(&Commands::pipeline); },
          [](Row e) { return e.names->pipelineName(e.in(&Commands::pipeline)); }),
      {{"rolled", only_if(has_contexts, "Rolls"), kFlag, terms::kRoll, capture.countBasis(), kSum},
       [](Row e) { return drawFlag(e, kRolled); }},
      {{"redundant", "", kFlag, terms::kRedundantRoll, capture.countBasis(), kSum},
       [](Row e) { return drawFlag(e, kRedundant); }},
      {{"size_x", "", kCount}, [](Row e) { return ifSized(e, e.in(&Commands::size_x)); }},
      {{"size_y", "", kCount}, [](Row e) { return ifSized(e, e.in(&Commands::size_y)); }},
      {{"size_z", "", kCount},
       [](Row e) {
         return e.kind() == EventKind::kDraw ? Cell(Cell::Inapplicable()) : ifSized(e, e.in(&Commands::size_z));
       }},
      {{"duration_ns", "Duration", kDuration, "For a barrier, how long it held the command processor.", {}, kSum},
       [](Row e) { return e.times().duration; }},
      cachedText({"cause", only_if(has_contexts, "Why it rolled"), kText, terms::kRoll}, causeMask, causeWords),
      {{"size", "Size", kCount, "A draw's vertices times its instances, or a dispatch's workgroups."}, totalSize},
      {{"pass", only_if(has_passes, "Pass"), kNumber, terms::kPass}, passNumber},
  };
}

}  // namespace

Result<Table> eventTable(const TableSource& source) {
  const auto& schedule = source.needSchedule();
  const EventIndex first = source.capture->firstEvent();
  const auto begun = source.carry<StartInFrame::Begun>();
  StartInFrame start_in_frame(*source.capture, *schedule, *begun);
  if (!source.is_last) {
    *begun = start_in_frame.lastFrame();
  }
  const auto row_at = [capture = source.capture, schedule, first,
                       row = EventRow{&source.capture->names, schedule.get(), start_in_frame},
                       at = ~std::size_t{0}](std::size_t index) mutable -> const EventRow& {
    if (std::exchange(at, index) != index) {
      capture->seek(first + index, row.place);
      row.known_times.reset();
    }
    return row;
  };
  Table table = tableOf<EventRow>(source.capture->eventCount() - first, row_at, eventFields(source));
  table.event = [first](std::size_t row) { return first + row; };
  table.by_event = true;
  table.order = {"index", "name",  "duration_ns", "stall_ns", "context", "cause",
                 "pass",  "label", "pipeline",    "size",     "",        "basis"};
  if (schedule->first() != nullptr && (source.capture->trace || source.capture->info.timing == rscap::Timing::kNone)) {
    table.clock = schedule->first()->clock;
  }
  return table;
}

}  // namespace rollscope
