// Maps large files into memory, in such a way that another program which shortens one does not end this one.
#pragma once

#include <cstddef>

#include "capture_format/support/result.h"
#include "capture_format/support/shared_span.h"

namespace rollscope::platform {

// Fewer bytes than this are simply held in memory.
inline constexpr std::size_t kMapFromBytes = std::size_t{2} << 20;

// What the file loses while it is mapped reads as zeros. The error does not name the file.
Result<SharedBytes> mapFile(int descriptor, std::size_t size);

// Whether the address lies in such a mapping, and whether anyone has read such zeros from it.
bool isMapped(const void* address);
bool wasShortened(const void* address);

// Takes what was read of the address's mapping, if it lies in one, out of this process's memory. It stays readable.
void releaseMapping(const void* address);

}  // namespace rollscope::platform
