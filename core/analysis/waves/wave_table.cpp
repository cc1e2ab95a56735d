#include <algorithm>

#include "core/analysis/tables.h"
#include "core/analysis/waves/trace_facts.h"
#include "core/model/thread_trace.h"

namespace rollscope {
namespace {

struct WaveRow {
  const trace::Engine* engine = nullptr;
  const sqtt::Wave* wave = nullptr;
  const sqtt::TracedWave* traced = nullptr;  // null unless its instructions were
};

// The waves of all engines, end to end.
class WaveRows {
 public:
  explicit WaveRows(std::shared_ptr<const ThreadTrace> whole) : trace_(std::move(whole)) {}

  const WaveRow& operator()(std::size_t row) {
    if (row != at_) {
      moveTo(row);
    }
    return current_;
  }

 private:
  void moveTo(std::size_t row) {
    if (current_.engine == nullptr || row < first_) {
      current_.engine = trace_->engines.data();
      first_ = 0;
    }
    while (row - first_ >= current_.engine->stream.waves.size()) {
      first_ += (current_.engine++)->stream.waves.size();
    }
    const sqtt::EngineTrace& stream = current_.engine->stream;
    const auto traced = std::partition_point(stream.traced_waves.begin(), stream.traced_waves.end(),
                                             [&](const sqtt::TracedWave& each) { return each.wave < row - first_; });
    current_.wave = &stream.waves[row - first_];
    current_.traced = traced != stream.traced_waves.end() && traced->wave == row - first_ ? &*traced : nullptr;
    at_ = row;
  }

  std::shared_ptr<const ThreadTrace> trace_;
  WaveRow current_;
  std::size_t at_ = ~std::size_t{0};
  std::size_t first_ = 0;  // of the current engine's rows
};

}  // namespace

Result<Table> waveTable(const TableSource& source) {
  const auto& whole = source.capture->trace;
  if (!whole) {
    return fail("it holds no waves; those come from .rgp files and thread traces");
  }
  using enum Unit;
  using Row = const WaveRow&;
  const auto known_if = [](bool known, std::uint64_t value) { return known ? Cell(value) : Cell(); };
  const auto ns = [clock = whole->clock](Row row, bool known, std::uint64_t cycles) {
    return known ? Cell(clock.toNs(row.engine->clock.timeOf(cycles))) : Cell();
  };
  const auto in_frame = [clock = whole->clock](Row row, bool known, std::uint64_t cycles) {
    return known ? Cell(clock.toNs(row.engine->timeOf(cycles) - row.engine->frame_extent.begin)) : Cell();
  };
  constexpr Basis kBasis = Basis::kMeasured;
  std::vector<Field<WaveRow>> fields{
      {{"se", "Engine", kNumber}, [](Row row) { return row.engine->shader_engine; }},
      {{"cu", "CU", kNumber}, [](Row row) { return row.wave->cu; }},
      {{"simd", "SIMD", kNumber}, [](Row row) { return +row.wave->simd; }},
      {{"slot", "Slot", kNumber}, [](Row row) { return +row.wave->slot; }},
      {{"start_cycles", "", kCount}, [=](Row row) { return known_if(row.wave->has_start, row.wave->start_cycles); }},
      {{"end_cycles", "", kCount}, [=](Row row) { return known_if(row.wave->has_end, row.wave->end_cycles); }},
      {{"start_ns", "", kInstant, "", kBasis},
       [=](Row row) { return ns(row, row.wave->has_start, row.wave->start_cycles); }},
      {{"end_ns", "", kInstant, "", kBasis}, [=](Row row) { return ns(row, row.wave->has_end, row.wave->end_cycles); }},
      {{"", "Start", kInstant, "From the start of its frame.", kBasis},
       [=](Row row) { return in_frame(row, row.wave->has_start, row.wave->start_cycles); }},
      {{"", "End", kInstant, "From the start of its frame.", kBasis},
       [=](Row row) { return in_frame(row, row.wave->has_end, row.wave->end_cycles); }},
      {{"frame", "Frame", kNumber}, [](Row row) { return row.engine->frame; }},
      {{"event", "Event", kNumber},
       [=](Row row) { return known_if(row.wave->event != sqtt::kNoEvent, row.wave->event); }},
      {{"stage", "Stage"},
       [](Row row) {
         return row.wave->has_start
                    ? Cell(sqtt::stageName(sqtt::originOf(row.engine->stream.generation, row.wave->source).stage))
                    : Cell();
       }},
      {{"lanes", "Lanes", kCount}, [=](Row row) { return known_if(row.wave->lanes != 0, row.wave->lanes); }}};
  for (std::size_t category = 0; category < sqtt::kCategoryCount; ++category) {
    const std::string name(sqtt::categoryName(static_cast<sqtt::Category>(category)));
    fields.emplace_back(
        Column{name, trace::categoryWords(category), kCount, "Instructions of this class, if the wave's were traced.",
               kBasis, Column::Total::kSum},
        [category](Row row) { return row.traced != nullptr ? Cell(row.traced->instructions[category]) : Cell(); });
  }
  Table table = tableOf<WaveRow>(whole->waveCount(), WaveRows(whole), std::move(fields));
  table.event = [rows = WaveRows(whole)](std::size_t row) mutable {
    const std::uint32_t event = rows(row).wave->event;
    return event != sqtt::kNoEvent ? std::optional<EventIndex>(event) : std::nullopt;
  };
  table.by_event = true;
  return table;
}

}  // namespace rollscope
