#include "capture_format/rgp/legacy_chunks.h"

#include <fmt/format.h>

#include <algorithm>

#include "capture_format/rgp/fields.h"

namespace rollscope::rgp {
namespace {

constexpr std::uint64_t kChunkHeaderBytes = 16;

std::uint64_t declaredSize(Bytes file, std::uint64_t offset) { return u32At(file, offset + 8); }

// Every writer uses small version numbers. Mesa leaves junk in the two bytes after the index of some known chunks.
bool hasChunkHeader(Bytes file, std::uint64_t offset) {
  return fits(file, offset, kChunkHeaderBytes) && (u32At(file, offset + 4) & 0xFF00FF00) == 0 &&
         (file[offset] <= LegacyChunk::kPipelineNames || loadAt<std::uint16_t>(file, offset + 2) == 0) &&
         declaredSize(file, offset) >= kChunkHeaderBytes;
}

// Only chunks with a second, independent mark are trusted after a break. Those that repeat their own
// offset may be a few bytes out, when a writer counts padding that it leaves out.
bool isSurelyAChunk(Bytes file, std::uint64_t offset) {
  if (!hasChunkHeader(file, offset)) {
    return false;
  }
  const std::uint64_t stated_offset = u32At(file, offset + 16);
  switch (file[offset]) {
    case LegacyChunk::kSqttDescription:
      return declaredSize(file, offset) == 32 && loadAt<std::uint8_t>(file, offset + 32) == LegacyChunk::kSqttData;
    case LegacyChunk::kSqttData:
      return stated_offset == offset + 24;
    case LegacyChunk::kCodeObjects:
    case LegacyChunk::kLoaderEvents:
    case LegacyChunk::kPipelineNames:
      return stated_offset >= offset && stated_offset < offset + 256;
    default:
      return false;
  }
}

std::uint64_t findChunkFrom(Bytes file, std::uint64_t offset) {
  while (offset < file.size() && !isSurelyAChunk(file, offset)) {
    ++offset;
  }
  return offset;
}

std::string describeBreak(Bytes file, const std::vector<LegacyChunk>& chunks, std::uint64_t expected,
                          std::uint64_t found) {
  const std::string before = chunks.empty() ? "the file header" : chunks.back().place();
  if (expected > file.size() && !chunks.empty()) {
    return fmt::format("{} declares {} bytes but {} remain", before, expected - chunks.back().offset,
                       found - chunks.back().offset);
  }
  return fmt::format("{} says that a chunk follows at byte {}, but none does; {}", before, expected,
                     found < file.size() ? fmt::format("reading resumes at byte {}", found) : "the rest is unreadable");
}

}  // namespace

std::string LegacyChunk::place() const {
  constexpr auto kNames = std::to_array<const char*>(
      {"ASIC info", "SQTT description", "SQTT data", "API info", "ISA database", "queue timings", "clock calibration",
       "CPU info", "counter", "code object database", "loader events", "pipeline names"});
  return fmt::format("{} chunk {} at byte {}", type < kNames.size() ? kNames[type] : fmt::format("type {}", type),
                     index, offset);
}

std::vector<LegacyChunk> listLegacyChunks(Bytes file, std::vector<std::string>& damage) {
  constexpr std::size_t kMaxChunks = 1 << 16;
  std::vector<LegacyChunk> chunks;
  std::uint64_t offset = u32At(file, 16);
  while (offset != file.size()) {
    if (chunks.size() == kMaxChunks) {
      addMessage(damage, fmt::format("reading stops at byte {}: the limit is {} chunks", offset, kMaxChunks));
      break;
    }
    if (offset >= kLegacyFileHeaderBytes && hasChunkHeader(file, offset)) {
      const std::uint64_t size = declaredSize(file, offset);
      chunks.push_back({file[offset], file[offset + 1], offset, clippedRange(file, offset, size)});
      offset += size;
      continue;
    }
    const std::uint64_t found =
        findChunkFrom(file, chunks.empty() ? kLegacyFileHeaderBytes : chunks.back().offset + kChunkHeaderBytes);
    addMessage(damage, describeBreak(file, chunks, offset, found));
    if (!chunks.empty()) {
      chunks.back().bytes = clippedRange(chunks.back().bytes, 0, found - chunks.back().offset);
    }
    offset = found;
  }
  return chunks;
}

}  // namespace rollscope::rgp
