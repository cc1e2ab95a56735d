// Compares the index expressions of a compute shader's buffer accesses. A buffer that is stored at one and touched at
// another is probably shared between invocations. This is a hint: it knows nothing of barriers or branches, and takes
// equal expressions for the invocation's own element.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "capture_format/spirv/accesses.h"

namespace rollscope::races {

struct ComparedIndices {
  std::vector<spirv::BufferUse> buffers;                // the summary's, with `index_signature` and `suspect_sites`
  std::map<std::uint32_t, std::uint32_t> suspect_bits;  // by the word at which the instruction starts
};

ComparedIndices compareIndices(const spirv::Module& module, const spirv::ShaderAccesses& accesses);

}  // namespace rollscope::races
