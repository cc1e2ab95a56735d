// The thread trace decoder for gfx10 and later.
#pragma once

#include "capture_format/sqtt/decoder.h"

namespace rollscope::sqtt {

// Decodes a gfx10, gfx11 or gfx12 stream, which starts with its header token.
EngineTrace decodeRdna(Bytes bytes, Generation generation, bool keep_steps, const DecodeHooks& hooks);

}  // namespace rollscope::sqtt
