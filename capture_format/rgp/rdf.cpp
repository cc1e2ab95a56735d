#include "capture_format/rgp/rdf.h"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "capture_format/rgp/fields.h"

namespace rollscope::rgp {
namespace {

constexpr std::uint64_t kRdfHeaderBytes = 32;
constexpr std::uint64_t kEntryBytes = 64;
constexpr std::uint32_t kRdfVersion = 3;

Result<RdfChunk> readEntry(Bytes file, Bytes entry) {
  RdfChunk chunk{.id = textAt(entry, 0, 16),
                 .version = u32At(entry, 20),
                 .compressed = entry[16] == 1,
                 .offset = u64At(entry, 40)};
  std::replace_if(
      chunk.id.begin(), chunk.id.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  chunk.header = clippedRange(file, u64At(entry, 24), u64At(entry, 32));
  chunk.stored = clippedRange(file, chunk.offset, u64At(entry, 48));
  chunk.size = chunk.compressed ? u64At(entry, 56) : chunk.stored.size();
  if (chunk.header.size() != u64At(entry, 32) || chunk.stored.size() != u64At(entry, 48)) {
    return fail(fmt::format("{} reaches past the end of the file, at byte {}", chunk.place(), file.size()));
  }
  if (entry[16] > 1) {
    return fail(fmt::format("{} has unknown compression {}", chunk.place(), entry[16]));
  }
  return chunk;
}

}  // namespace

std::string RdfChunk::place() const { return fmt::format("{} chunk at byte {}", id, offset); }

bool isRdf(Bytes file) { return asText(file).starts_with("AMD_RDF ") || asText(file).starts_with("RTA_DATA"); }

Result<std::vector<RdfChunk>> listRdfChunks(Bytes file, std::vector<std::string>& damage) {
  if (file.size() < kRdfHeaderBytes) {
    return fail(fmt::format("the RDF file ends at byte {}, inside its {}-byte header", file.size(), kRdfHeaderBytes));
  }
  if (u32At(file, 8) != kRdfVersion) {
    return fail(fmt::format("the RDF file has version {}; only version {} can be read", u32At(file, 8), kRdfVersion));
  }
  const std::uint64_t index_offset = u64At(file, 16);
  const std::uint64_t index_bytes = u64At(file, 24);
  const Bytes index = clippedRange(file, index_offset, index_bytes);
  if (index.size() != index_bytes || index_bytes % kEntryBytes != 0) {
    std::string cause = fmt::format("the RDF index at byte {} declares {} bytes but {} remain", index_offset,
                                    index_bytes, index.size() / kEntryBytes * kEntryBytes);
    if (index.size() < kEntryBytes) {
      return fail(cause + "; the file was cut short, and without its index no chunk can be found");
    }
    addMessage(damage, std::move(cause));
  }
  if (index.size() / kEntryBytes > kMaxRdfChunks) {
    return fail(
        fmt::format("the RDF index lists {} chunks; the limit is {}", index.size() / kEntryBytes, kMaxRdfChunks));
  }
  std::vector<RdfChunk> chunks;
  for (std::uint64_t offset = 0; fits(index, offset, kEntryBytes); offset += kEntryBytes) {
    if (auto chunk = readEntry(file, index.subspan(offset, kEntryBytes))) {
      chunks.push_back(std::move(*chunk));
    } else {
      addMessage(damage, chunk.error().message);
    }
  }
  return chunks;
}

Result<std::vector<std::uint8_t>> unpackRdfChunk(const RdfChunk& chunk) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::vector<std::uint8_t> data;
  ZSTD_inBuffer in{chunk.stored.data(), chunk.stored.size(), 0};
  ZSTD_outBuffer out{};
  std::size_t status = 0;
  do {
    // One byte more than declared shows a frame that is too long.
    data.resize(std::min(std::max(data.size() * 2, chunk.stored.size() * 8 + 1) - 1, chunk.size) + 1);
    out = {data.data(), data.size(), out.pos};
    status = ZSTD_decompressStream(context.get(), &out, &in);
  } while (ZSTD_isError(status) == 0 && status != 0 && out.pos == out.size && out.pos <= chunk.size);
  if (ZSTD_isError(status) != 0) {
    return fail(fmt::format("{} does not unpack: {}", chunk.place(), ZSTD_getErrorName(status)));
  }
  if (status != 0 || out.pos != chunk.size) {
    return fail(fmt::format("{} does not unpack to the {} bytes that it declares", chunk.place(), chunk.size));
  }
  data.resize(out.pos);
  return data;
}

}  // namespace rollscope::rgp
