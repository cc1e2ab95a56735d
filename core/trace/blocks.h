#pragma once

#include <vector>

#include "core/hardware/gpu.h"
#include "core/model/block.h"
#include "core/trace/alignment.h"
#include "core/trace/contexts.h"

namespace rollscope::trace {

// One recording, fully read.
struct Frame {
  std::uint32_t number = 0;
  EventIndex first_event = 0;
  Clock clock;
  Family family = Family::kGfx9;
  TimeRange extent;
  CommandLog log;
  ContextHistory history;
  std::vector<native::Submit> submits;  // their `first_command` counts from the frame's first
};

// The submissions that ran during the frame. A file times those of several frames around the traced one.
std::vector<native::Submit> findSubmits(const rgp::Profile& profile, const ReferenceClock& reference,
                                        const Frame& frame, native::TableBuilder& tables);

// At least one block. A frame with draws has context state and an observed schedule.
std::vector<Block> makeBlocks(const Frame& frame, native::TableBuilder& tables);

}  // namespace rollscope::trace
