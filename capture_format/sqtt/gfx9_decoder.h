// The thread trace decoder for gfx9.
#pragma once

#include <cstdint>

#include "capture_format/sqtt/decoder.h"

namespace rollscope::sqtt {

// Decodes the tokens of a Vega or Instinct GPU, from `offset` on. Instruction tokens do not name their
// compute unit: they are those of `traced_cu`.
EngineTrace decodeGfx9(Bytes bytes, std::uint64_t offset, std::uint32_t traced_cu, bool keep_steps,
                       const DecodeHooks& hooks);

}  // namespace rollscope::sqtt
