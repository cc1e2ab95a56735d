// Finds where among a batch's packets the driver emitted what the program's barriers need.
#pragma once

#include <cstdint>
#include <vector>

#include "capture_format/rscap/records.h"

namespace rollscope {

// The words between the tags before and after a run of barrier commands.
struct BarrierSpan {
  std::uint32_t first_word = 0;
  std::uint32_t end_word = 0;
  bool follows_transfer = false;
};

// In the order of the commands.
std::vector<BarrierSpan> findBarrierSpans(const rscap::Batch& batch);

}  // namespace rollscope
