// The shaders whose code a capture holds, and what their driver says of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "capture_format/support/shared_span.h"
#include "core/model/frame_parts.h"

namespace rollscope {

struct Shader {
  SharedWords spirv;  // as the program gave it, so it need not be valid
};

// Each figure is absent if the driver does not give it.
struct CompiledShader {
  using Figure = std::optional<std::uint64_t>;

  ShaderStage stage = ShaderStage::kVertex;
  Figure wave_size, vgprs, sgprs, spilled_vgprs, spilled_sgprs, lds_bytes, scratch_bytes, code_bytes, instructions,
      branches;
  Figure cycles;    // of one SIMD, for 64 invocations: the compiler's estimate, with every loop run a few times
  Figure latency;   // likewise, of one wave that runs alone
  Figure waves;     // that fit a SIMD, in the driver's own way of counting
  std::string isa;  // valid UTF-8; empty without `record --isa`
};
using CompiledShaders = std::vector<CompiledShader>;

}  // namespace rollscope
