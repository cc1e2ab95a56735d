// What each draw adds to its frame in the model's light run, and what that time is spent on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/rolls/stall_model.h"

namespace rollscope {

// Cycles, by what they are spent on.
struct Cost {
  std::array<std::int64_t, kLimits> cycles{};

  std::int64_t total() const;
  Limit limit() const;  // the largest part
  Cost& operator+=(const Cost& other);
};

// Whether a draw's pixels and shaders are both known. Without either, costs differ too much to be ranked.
inline bool isWorkKnown(const Block& block, std::size_t row) {
  return block.has(row, kCyclesGiven) || (block.parts && valueAt(block.parts->shading, row).cycles != 0);
}

// Why draws of the program's cannot be ranked, as a clause; empty if they can.
std::string rankingObstacle(std::uint64_t draws, std::uint64_t with_known_work);

// Takes a capture's blocks in order.
class CostMeter {
 public:
  explicit CostMeter(const ModelSettings& settings) : settings_(settings) {}

  // A row per event: its work, and the time for which the GPU was idle before it. None if no draw's work is known.
  std::vector<Cost> next(const Capture& capture, const Block& block);

 private:
  ModelSettings settings_;
  std::optional<StallModel> model_;
  std::optional<std::uint32_t> frame_;
  std::int64_t done_ = 0;
  bool after_barrier_ = false;
};

}  // namespace rollscope
