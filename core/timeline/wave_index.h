// Finds a trace's waves by unit, by group and by time.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/model/thread_trace.h"
#include "core/timeline/lane.h"
#include "core/timeline/time_map.h"

namespace rollscope::trace {

// A compute unit; on RDNA, a workgroup processor.
struct Unit {
  std::uint32_t shader_engine = 0;
  std::uint8_t cu = 0;
  std::uint64_t waves = 0;
  bool has_instructions = false;
  std::uint64_t counted_waves = 0;
};

enum class Grouping : std::uint8_t { kStage, kEvent, kEngine, kContext, kUnit };

// Events are told apart by a few colours in turn. This group, like bank 0, is for waves that have none.
inline constexpr std::size_t kNoGroup = 0;
inline constexpr std::size_t kEventGroups = 8;
constexpr std::size_t groupOfEvent(EventIndex event) { return 1 + event % (kEventGroups - 1); }

struct WaveRef {
  std::size_t engine = 0;
  std::uint32_t index = 0;
};

// Finds a trace's waves by time and by place, at next to no cost in memory.
class WaveIndex {
 public:
  static constexpr std::size_t kSimds = 4;
  using SimdLanes = std::array<timeline::LaneStack, kSimds>;  // a row for each slot

  // All its times are places on `map`. With `counted`, by event, only those events' waves count towards figures.
  explicit WaveIndex(std::shared_ptr<const ThreadTrace> trace, timeline::TimeMap map = {},
                     std::optional<std::vector<bool>> counted = {});

  const timeline::TimeMap& map() const { return map_; }
  timeline::TimeRange rangeOf(const Engine& engine, const sqtt::Wave& wave) const {
    return map_.placeOf(engine.rangeOf(wave));
  }
  bool counts(const sqtt::Wave& wave) const {
    return !counted_ || (wave.event < counted_->size() && (*counted_)[wave.event]);
  }
  const ThreadTrace& trace() const { return *trace_; }
  const std::vector<Unit>& units() const { return units_; }  // those with waves, in order
  const std::vector<std::uint32_t>& shaderEngines() const { return shader_engines_; }
  std::uint64_t waveSlots() const { return wave_slots_; }  // of one frame's engines

  std::size_t groupCount(Grouping grouping) const;
  std::size_t groupOf(Grouping grouping, std::size_t engine, const sqtt::Wave& wave) const;

  // Visits runs of waves, by engine and first and end index, among which are all that touch `range`.
  void forEachRun(timeline::TimeRange range,
                  const std::function<void(std::size_t, std::size_t, std::size_t)>& visit) const;

  // The lanes' ids are for locate().
  SimdLanes lanesOf(std::size_t unit) const;
  WaveRef locate(timeline::ItemId id) const;

 private:
  static constexpr std::size_t kRunWaves = 512;

  struct EngineIndex {
    timeline::ItemId first_id = 0;
    std::size_t group = 0;
    std::array<std::uint32_t, 256> unit_of_cu{};
    std::array<sqtt::Stage, 256> stage_of_source{};
    std::vector<timeline::TimeRange> runs;
  };

  std::shared_ptr<const ThreadTrace> trace_;
  timeline::TimeMap map_;
  std::optional<std::vector<bool>> counted_;
  std::vector<EngineIndex> engines_;
  std::vector<Unit> units_;
  std::vector<std::uint32_t> shader_engines_;
  std::uint64_t wave_slots_ = 0;
};

}  // namespace rollscope::trace
