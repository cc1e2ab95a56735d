#include "core/timeline/wave_index.h"

#include <algorithm>
#include <map>

#include "core/hardware/gpu.h"

namespace rollscope::trace {
namespace {

using UnitsByCu = std::array<Unit, 256>;

// Counts the engine's waves into `units`, and returns the time that each run of them covers.
std::vector<timeline::TimeRange> scanWaves(const WaveIndex& index, const Engine& engine, std::size_t run_waves,
                                           UnitsByCu& units) {
  const auto& waves = engine.stream.waves;
  std::vector<timeline::TimeRange> runs;
  for (std::size_t first = 0; first < waves.size(); first += run_waves) {
    std::uint64_t last_end = 0;
    std::for_each_n(waves.begin() + first, std::min(run_waves, waves.size() - first), [&](const sqtt::Wave& wave) {
      last_end = std::max(last_end, wave.end_cycles);
      ++units[wave.cu].waves;
      units[wave.cu].counted_waves += index.counts(wave) ? 1 : 0;
    });
    runs.push_back(index.map().placeOf({engine.timeOf(waves[first].start_cycles), engine.timeOf(last_end)}));
  }
  for (const sqtt::TracedWave& traced : engine.stream.traced_waves) {
    units[waves[traced.wave].cu].has_instructions = true;
  }
  return runs;
}

}  // namespace

WaveIndex::WaveIndex(std::shared_ptr<const ThreadTrace> trace, timeline::TimeMap map,
                     std::optional<std::vector<bool>> counted)
    : trace_(std::move(trace)), map_(std::move(map)), counted_(std::move(counted)) {
  std::map<std::uint32_t, UnitsByCu> units;
  std::map<std::uint32_t, std::uint64_t> slots_by_frame;
  timeline::ItemId next_id = 0;
  for (const Engine& engine : trace_->engines) {
    EngineIndex& index = engines_.emplace_back(
        EngineIndex{.first_id = next_id, .runs = scanWaves(*this, engine, kRunWaves, units[engine.shader_engine])});
    for (std::size_t source = 0; source < index.stage_of_source.size(); ++source) {
      index.stage_of_source[source] = sqtt::originOf(engine.stream.generation, source).stage;
    }
    next_id += engine.stream.waves.size();
    wave_slots_ = std::max(wave_slots_, slots_by_frame[engine.frame] += engine.wave_slots);
  }
  for (const auto& [shader_engine, by_cu] : units) {
    std::array<std::uint32_t, 256> unit_of_cu{};
    for (std::size_t cu = 0; cu < by_cu.size(); ++cu) {
      if (by_cu[cu].waves != 0) {
        unit_of_cu[cu] = units_.size();
        units_.push_back({shader_engine, static_cast<std::uint8_t>(cu), by_cu[cu].waves, by_cu[cu].has_instructions,
                          by_cu[cu].counted_waves});
      }
    }
    for (std::size_t i = 0; i < engines_.size(); ++i) {
      if (trace_->engines[i].shader_engine == shader_engine) {
        engines_[i].group = shader_engines_.size();
        engines_[i].unit_of_cu = unit_of_cu;
      }
    }
    shader_engines_.push_back(shader_engine);
  }
}

std::size_t WaveIndex::groupCount(Grouping grouping) const {
  const std::array<std::size_t, 5> counts = {sqtt::kStageCount, kEventGroups, shader_engines_.size(), kContextBanks,
                                             units_.size()};
  return counts[static_cast<std::size_t>(grouping)];
}

std::size_t WaveIndex::groupOf(Grouping grouping, std::size_t engine, const sqtt::Wave& wave) const {
  const bool has_event = wave.event != sqtt::kNoEvent;
  switch (grouping) {
    case Grouping::kStage:
      return static_cast<std::size_t>(wave.has_start ? engines_[engine].stage_of_source[wave.source]
                                                     : sqtt::Stage::kOtherGraphics);
    case Grouping::kEvent:
      return has_event ? groupOfEvent(wave.event) : kNoGroup;
    case Grouping::kEngine:
      return engines_[engine].group;
    case Grouping::kContext:
      return has_event ? trace_->events[wave.event].bank : kNoGroup;
    default:
      return engines_[engine].unit_of_cu[wave.cu];
  }
}

void WaveIndex::forEachRun(timeline::TimeRange range,
                           const std::function<void(std::size_t, std::size_t, std::size_t)>& visit) const {
  for (std::size_t engine = 0; engine < engines_.size(); ++engine) {
    const auto& runs = engines_[engine].runs;
    for (std::size_t run = 0; run < runs.size() && runs[run].begin <= range.end; ++run) {
      if (runs[run].end >= range.begin) {
        visit(engine, run * kRunWaves, std::min((run + 1) * kRunWaves, trace_->engines[engine].stream.waves.size()));
      }
    }
  }
}

WaveIndex::SimdLanes WaveIndex::lanesOf(std::size_t unit) const {
  SimdLanes lanes;
  for (std::size_t i = 0; i < engines_.size(); ++i) {
    const Engine& engine = trace_->engines[i];
    if (engine.shader_engine != units_[unit].shader_engine) {
      continue;
    }
    timeline::ItemId id = engines_[i].first_id;
    for (const sqtt::Wave& wave : engine.stream.waves) {
      if (wave.cu == units_[unit].cu) {
        lanes[wave.simd].row(wave.slot).append(rangeOf(engine, wave), id);
      }
      ++id;
    }
  }
  return lanes;
}

WaveRef WaveIndex::locate(timeline::ItemId id) const {
  const auto after = std::partition_point(engines_.begin(), engines_.end(),
                                          [id](const EngineIndex& engine) { return engine.first_id <= id; });
  return {static_cast<std::size_t>(after - engines_.begin() - 1), id - after[-1].first_id};
}

}  // namespace rollscope::trace
