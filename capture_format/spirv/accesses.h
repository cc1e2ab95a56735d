// Finds a compute shader's accesses to memory, and the descriptors and variables that they reach.
#pragma once

#include <vector>

#include "capture_format/spirv/memory_kinds.h"

namespace rollscope::spirv {

// An array of descriptors that is indexed at run time is followed up to this size.
inline constexpr std::uint32_t kLargestDescriptorArray = 32;

// Holds pointers into the module.
struct ShaderAccesses {
  EntryPoint entry;
  ShaderSummary summary;
  std::vector<Id> variables;      // one for each of summary.buffers; an array's elements are consecutive
  std::vector<AccessSite> sites;  // all but those to an invocation's own memory and to push constants
};

// Traces each load, store and atomic that the entry point can reach back to its descriptor.
// Qualifiers such as `readonly` are not consulted, since authors omit them.
Result<ShaderAccesses> traceAccesses(const Module& module, std::string_view entry_name,
                                     spv::ExecutionModel model = spv::ExecutionModel::GLCompute);

}  // namespace rollscope::spirv
