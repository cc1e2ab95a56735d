// The framing of a .rscap file; docs/formats.md describes it.
#pragma once

#include <cstdint>
#include <string_view>

#include "capture_format/rscap/records.h"
#include "capture_format/support/bytes.h"

namespace rollscope::rscap {

inline constexpr std::string_view kSignature{"\x89RSCAP\r\n", 8};
inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::size_t kFileHeaderBytes = kSignature.size() + sizeof(kFormatVersion);

inline constexpr std::uint32_t kChunkMagic = 0x4B435352;  // "RSCK"
inline constexpr std::uint32_t kMaxChunkBytes = 1U << 30;
inline constexpr std::uint32_t kNoFrame = ~0U;

enum class ChunkKind : std::uint32_t { kInfo = 1, kTables, kBatch, kExtension, kNote, kIndex, kEnd };

struct ChunkHeader {
  std::uint32_t magic = kChunkMagic;
  ChunkKind kind{};
  std::uint32_t frame = kNoFrame;
  std::uint32_t stored_bytes = 0;
  std::uint32_t unpacked_bytes = 0;  // equal to stored_bytes if the payload is not compressed
  std::uint32_t header_checksum = 0;
  std::uint64_t payload_checksum = 0;
};
static_assert(sizeof(ChunkHeader) == 32);

std::uint32_t headerChecksum(const ChunkHeader& header);
std::uint64_t payloadChecksum(Bytes stored);

inline constexpr std::size_t kEndChunkBytes = sizeof(ChunkHeader) + 10;

}  // namespace rollscope::rscap
