// Finds a compute shader's buffer accesses, and the descriptors that they reach.
#pragma once

#include <vector>

#include "capture_format/rscap/shader_summary.h"
#include "capture_format/spirv/module.h"

namespace rollscope::spirv {

// An array of descriptors that is indexed at run time is followed up to this size.
inline constexpr std::uint32_t kLargestDescriptorArray = 32;

// One instruction's use of one pointer into a buffer.
struct AccessSite {
  const Instruction* instruction = nullptr;
  Id pointer = 0;
  std::uint32_t use = 0;
  bool known_extent = true;            // false where it touches more than the pointer's own type
  std::vector<std::uint32_t> buffers;  // where it may point, in ShaderSummary::buffers
};

// Holds pointers into the module.
struct ShaderAccesses {
  EntryPoint entry;
  ShaderSummary summary;
  std::vector<Id> variables;  // one for each of summary.buffers; an array's elements are consecutive
  std::vector<AccessSite> sites;
};

// Traces each load, store and atomic that the compute entry point can reach back to its descriptor.
// Qualifiers such as `readonly` are not consulted, since authors omit them.
Result<ShaderAccesses> traceAccesses(const Module& module, std::string_view entry_name);

bool isBufferPointer(const Module& module, Id pointer);
bool isDescriptorArray(const Module& module, Id variable);
// True if the memory semantics with this id cover storage buffers.
bool coversBuffers(const Module& module, Id semantics);

}  // namespace rollscope::spirv
