// Joins what command buffers did to memory to the events of a block.
#pragma once

#include "capture_format/rscap/hazards.h"
#include "capture_format/support/result.h"
#include "core/model/block.h"

namespace rollscope::races {

// One dispatch step of an execution, joined to its event.
struct DispatchView {
  EventIndex event = 0;
  PipelineId pipeline = 0;
  const hazards::Commands& commands;
  const hazards::Dispatch& dispatch;
  const hazards::KernelCheckResult* check = nullptr;  // null without --check
  bool counts = true;

  const hazards::TracedShader& shader() const { return commands.shaders[dispatch.shader]; }
  const spirv::BufferUse& use(std::size_t binding) const { return shader().summary.buffers[binding]; }
  bool hasTrait(std::uint32_t trait) const { return (shader().summary.traits & trait) != 0; }
  // The bits of hazards.h.
  std::uint32_t checksRun() const;
};

// An execution that has been matched with its block's events, and no longer needs the block.
struct LocatedExecution {
  struct Place {
    EventIndex event = 0;
    PipelineId pipeline = 0;
    std::uint32_t entry = 0;
    bool counts = true;  // it lies in the scope
  };

  std::shared_ptr<const hazards::Execution> execution;
  std::vector<Place> places;    // one for each dispatch step
  bool transfers_count = true;  // they are no events, so they lie only in a scope of whole frames

  DispatchView dispatch(std::size_t index) const;
};

// `record` is one of the block's.
Result<LocatedExecution> locateExecution(const Block& block, const ExecutionRecord& record);

// False for a dispatch that the driver made for its own ends, which only packets show.
bool isProgramDispatch(const Block& block, std::size_t row);

// Bytes of one allocation, whichever buffers they are reached through.
struct MemoryRange {
  std::uint64_t memory = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool empty() const { return begin >= end; }
  bool overlaps(const MemoryRange& other) const {
    return memory == other.memory && begin < other.end && other.begin < end;
  }
};

MemoryRange memoryOf(const hazards::Commands& commands, const hazards::BufferRange& range);

// "set 0, binding 1 (cells in buffer 'psi A')", with the names that are known.
std::string describeBinding(const DispatchView& view, std::size_t binding);
// "buffer 'psi A'", "an image".
std::string describeBuffer(const hazards::Commands& commands, const hazards::BufferRange& range);
// Empty if the program gave none.
std::string bufferName(const hazards::Commands& commands, const hazards::BufferRange& range);

}  // namespace rollscope::races
