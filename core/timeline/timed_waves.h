// Lays out a timed kernel's waves by their length, and one wave's instructions in time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/analysis/instructions/timing.h"
#include "core/base/isa_listing.h"
#include "core/timeline/lane.h"

namespace rollscope::isa {

struct WaveHistogram {
  struct Bin {
    std::size_t first = 0;  // in `order`
    std::size_t count = 0;
    std::int64_t shortest = 0;  // of its waves, in cycles
    std::int64_t longest = 0;
  };

  std::vector<std::size_t> order;  // the kernel's waves, the shortest first
  std::vector<Bin> bins;           // of equal width; the first and the last are never empty
  std::size_t tallest = 0;

  std::size_t rankOf(std::size_t wave) const;
};

WaveHistogram histogramOf(const KernelTiming& kernel);

// A lane for each class of instruction, in cycles from the wave's start. An interval's id is its line.
using WaveLanes = std::array<timeline::LaneStack, kIsaClasses>;
WaveLanes lanesOf(const KernelTiming& kernel, std::size_t wave);

}  // namespace rollscope::isa
