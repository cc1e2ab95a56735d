#include "core/analysis/waves/pipeline_waves.h"

#include <algorithm>
#include <utility>

#include "core/model/thread_trace.h"

namespace rollscope::trace {

void PipelineWaves::add(const ThreadTrace& trace, const Block& block) {
  if (slots_.empty()) {
    for (const Engine& engine : trace.engines) {
      slots_[engine.frame] += engine.wave_slots;
    }
  }
  for (std::size_t row = 0; row < block.size(); ++row) {
    const EventWork event = valueAt(trace.events, block.first_event + row);
    if (block.counts(row) && event.waves > 0) {
      Total& total = totals_[valueAt(block.events.pipeline, row)];
      const auto cycles = static_cast<double>(event.work.length());
      ++total.events;
      total.waves += event.waves;
      total.cycles += cycles;
      total.wave_cycles += event.wave_time;
      total.slot_cycles += cycles * slots_[block.frame];
    }
  }
}

Table PipelineWaves::table(const Capture& capture) const {
  std::vector<Total> totals;
  for (const auto& [pipeline, total] : totals_) {
    totals.emplace_back(total).name = pipeline != 0 ? capture.names.pipelineName(pipeline) : "(no pipeline)";
  }
  std::stable_sort(totals.begin(), totals.end(), [](const Total& a, const Total& b) { return a.cycles > b.cycles; });
  const Clock clock = capture.trace->clock;
  constexpr auto kSum = Column::Total::kSum;
  Table table = tableOf<Total>(
      std::move(totals),
      {{{"pipeline", "Pipeline"}, &Total::name},
       {{"events", "Events", Unit::kCount, "Its draws and dispatches that ran a wave.", Basis::kMeasured, kSum},
        &Total::events},
       {{"waves", "Waves", Unit::kCount, "", Basis::kMeasured, kSum}, &Total::waves},
       {{"total_ns", "Total", Unit::kDuration, "From each event's first wave to its last.", Basis::kMeasured, kSum},
        [clock](const Total& total) {
          return Ticks{nearestWhole(total.cycles), clock};
        }},
       {{"occupancy", "Occupancy", Unit::kShare,
         "The mean share of the traced engines' wave slots that its waves held while it ran.", Basis::kMeasured},
        [](const Total& total) {
          return total.slot_cycles > 0 ? Cell(total.wave_cycles / total.slot_cycles) : Cell();
        }}});
  table.id = "pipeline-waves";
  table.clock = clock;
  return table;
}

}  // namespace rollscope::trace
