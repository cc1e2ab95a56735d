// Turns a traced run into a capture's blocks.
#pragma once

#include <vector>

#include "core/hardware/gpu.h"
#include "core/load/trace/alignment.h"
#include "core/load/trace/contexts.h"
#include "core/model/block.h"

namespace rollscope::trace {

// One run, fully read.
struct Frame {
  std::uint32_t number = 0;
  EventIndex first_event = 0;
  Clock clock;
  Family family = Family::kGfx9;
  TimeRange extent;
  CommandLog log;
  ContextHistory history;
  std::vector<rscap::Submit> submits;  // their `first_command` counts from the frame's first
};

// The submissions that ran during the frame. A file times those of several frames around the traced one.
std::vector<rscap::Submit> findSubmits(const rgp::Profile& profile, const ReferenceClock& reference, const Frame& frame,
                                       rscap::TableBuilder& tables);

// At least one block. A frame with draws has context state and an observed schedule.
std::vector<Block> makeBlocks(const Frame& frame, rscap::TableBuilder& tables);

}  // namespace rollscope::trace
