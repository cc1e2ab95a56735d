// Lays out a thread trace: its events by queue, its occupancy, and the single waves of one unit.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/model/capture.h"
#include "core/timeline/occupancy.h"

namespace rollscope::trace {

// Each part takes a pass over the waves, so only those that are null are made again.
struct WaveLayout {
  struct Overall {
    std::shared_ptr<const WaveIndex> index;
    std::shared_ptr<const Occupancy> by_unit;
    std::map<std::uint8_t, timeline::LaneStack> work_by_queue;
    timeline::LaneStack barriers;
  };

  std::shared_ptr<const Capture> capture;
  bool fold_gaps = true;
  std::shared_ptr<const std::vector<bool>> counted;  // by event; null for all
  std::shared_ptr<const Overall> overall;            // made from those two, and all that follows from it
  Grouping grouping = Grouping::kStage;
  std::shared_ptr<const Occupancy> occupancy;
  std::shared_ptr<const std::vector<std::uint8_t>> groups;  // by the lanes' ids; made with `occupancy`
  std::optional<std::size_t> unit;
  std::shared_ptr<const WaveIndex::SimdLanes> lanes;

  // Makes the parts that are null, for a trace with waves.
  WaveLayout completed() const;
};

}  // namespace rollscope::trace
