// Plays the few packets whose effects a program waits for.
#pragma once

#include <functional>

#include "app/recorder/injected/amdgpu/submission.h"
#include "app/recorder/protocol/virtual_gpus.h"
#include "capture_format/support/bytes.h"

namespace rollscope::recorder {

using GpuMemoryWriter = std::function<void(std::uint64_t address, Bytes bytes)>;

// Makes the writes to memory that programs wait for: events, fences, markers, timestamps and query results.
void playMemoryWrites(Words words, const VirtualGpu& gpu, const GpuMemoryReader& read, const GpuMemoryWriter& write);

}  // namespace rollscope::recorder
