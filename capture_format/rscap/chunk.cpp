#include "capture_format/rscap/chunk.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstddef>

namespace rollscope::rscap {

std::uint32_t headerChecksum(const ChunkHeader& header) {
  return XXH32(&header, offsetof(ChunkHeader, header_checksum), 0);
}

std::uint64_t payloadChecksum(Bytes stored) { return XXH3_64bits(stored.data(), stored.size()); }

}  // namespace rollscope::rscap
