// Tells what a single instruction does to memory, and what kind of memory a pointer or variable stands for.
#pragma once

#include <utility>
#include <vector>

#include "capture_format/rscap/shader_summary.h"
#include "capture_format/spirv/module.h"

namespace rollscope::spirv {

// One instruction's use of one pointer or image.
struct AccessSite {
  const Instruction* instruction = nullptr;
  Id pointer = 0;  // or the image
  std::uint32_t use = 0;
  bool known_extent = true;  // false where it touches more than the pointer's own type
  Id coordinate = 0;         // of a texel, unless it is filtered
  Space space = Space::kBuffer;
  std::vector<std::uint32_t> buffers;  // where it may point, in ShaderSummary::buffers
};

// Those of any instruction, in any kind of memory, with `space` and `buffers` not yet filled in.
std::vector<AccessSite> accessesBy(const Module& module, const Instruction& instruction);

// Into a buffer or shared memory, or to a storage image.
bool isTracedPointer(const Module& module, Id pointer);
bool isDescriptorArray(const Module& module, Id variable);
// The OpTypeImage of an image, of a sampled image, or of what a pointer leads to. Otherwise an empty instruction.
const Instruction& imageTypeOf(const Module& module, Id value);
// True if the memory semantics with this id cover that memory.
bool covers(const Module& module, Id semantics, Space space);
// For OpControlBarrier and OpMemoryBarrier.
bool hasSubgroupScope(const Module& module, const Instruction& barrier);

// The scope and the semantics of a fence, a barrier, or an atomic that releases. Zeros for all else.
std::pair<Id, Id> fenceIn(const Module& module, const Instruction& instruction);
// Whether that covers buffers or images for the whole device.
bool fencesDevice(const Module& module, const Instruction& instruction);

// Both take an OpTypeImage.
bool isStorageImage(const Instruction& type);
Space spaceOfImage(const Instruction& type);

// Stands for a variable, in place of all that is reached by device address.
inline constexpr Id kByAddress = ~0U;
// All but how it is used.
BufferUse describeMemory(const Module& module, Id variable, std::uint32_t element);

}  // namespace rollscope::spirv
