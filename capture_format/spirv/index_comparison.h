#pragma once

#include "capture_format/spirv/accesses.h"

namespace rollscope::spirv {

// Fills in the index signatures and the suspect sites. A buffer that is stored at one index expression
// and touched at another is probably shared between invocations. This is a hint: it knows nothing of
// barriers or branches, and takes equal expressions for the invocation's own element.
void compareIndices(const Module& module, ShaderAccesses& accesses);

}  // namespace rollscope::spirv
