// A shader whose code a capture holds.
#pragma once

#include "capture_format/support/shared_span.h"

namespace rollscope {

struct Shader {
  SharedWords spirv;  // as the program gave it, so it need not be valid
};

}  // namespace rollscope
