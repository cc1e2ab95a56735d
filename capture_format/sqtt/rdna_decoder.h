#pragma once

#include "capture_format/sqtt/engine_trace.h"
#include "capture_format/support/bytes.h"

namespace rollscope::sqtt {

// Decodes a gfx10, gfx11 or gfx12 stream, which starts with its header token.
EngineTrace decodeRdna(Bytes bytes, Generation generation, MemoryAdvice advise);

}  // namespace rollscope::sqtt
