#include "capture_format/rscap/writer.h"

#include <zstd.h>

#include "capture_format/rscap/codec.h"

namespace rollscope::rscap {

Writer::Writer(Output output, int zstd_level)
    : output_(std::move(output)), zstd_level_(zstd_level), zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  std::string header(kSignature);
  header.append(reinterpret_cast<const char*>(&kFormatVersion), sizeof(kFormatVersion));
  write(asBytes(header));
}

void Writer::add(Info info) { writeChunk(ChunkKind::kInfo, kNoFrame, encode(info)); }

void Writer::add(Tables tables) {
  if (!tables.empty()) {
    writeChunk(ChunkKind::kTables, kNoFrame, encode(tables));
  }
}

void Writer::add(Batch batch) { writeChunk(ChunkKind::kBatch, batch.frame, encode(batch)); }
void Writer::add(Extension extension) { writeChunk(ChunkKind::kExtension, kNoFrame, encode(extension)); }
void Writer::add(Note note) { writeChunk(ChunkKind::kNote, kNoFrame, encode(note)); }
bool Writer::proceed(double /*fraction_done*/) { return status_.has_value(); }

Status Writer::finish() {
  const std::vector<std::uint32_t> halves{static_cast<std::uint32_t>(offset_),
                                          static_cast<std::uint32_t>(offset_ >> 32)};
  writeChunk(ChunkKind::kIndex, kNoFrame, encode(index_));
  writeChunk(ChunkKind::kEnd, kNoFrame, encode(End{SharedWords(halves)}));
  return status_;
}

void Writer::writeChunk(ChunkKind kind, std::uint32_t frame, const std::string& payload) {
  if (status_ && payload.size() > kMaxChunkBytes) {
    status_ = fail("a record of " + std::to_string(payload.size()) + " bytes is over the limit of 1 GiB");
  }
  if (!status_) {
    return;
  }
  chunk_.resize(std::max(chunk_.size(), sizeof(ChunkHeader) + payload.size()));
  std::uint8_t* const stored = chunk_.data() + sizeof(ChunkHeader);
  // With no more room than the payload takes, zstd fails on what it cannot shrink.
  std::size_t size =
      ZSTD_compressCCtx(zstd_.get(), stored, payload.size(), payload.data(), payload.size(), zstd_level_);
  if (ZSTD_isError(size) != 0 || size >= payload.size()) {
    size = payload.size();
    std::memcpy(stored, payload.data(), size);
  }
  ChunkHeader header{.kind = kind,
                     .frame = frame,
                     .stored_bytes = static_cast<std::uint32_t>(size),
                     .unpacked_bytes = static_cast<std::uint32_t>(payload.size()),
                     .payload_checksum = payloadChecksum({stored, size})};
  header.header_checksum = headerChecksum(header);
  std::memcpy(chunk_.data(), &header, sizeof(header));
  if (indexes_) {
    index_.offset.push_back(static_cast<std::int64_t>(offset_));
    index_.frame.push_back(frame);
  }
  write({chunk_.data(), sizeof(header) + size});
}

void Writer::write(Bytes bytes) {
  status_ = output_(bytes);
  offset_ += bytes.size();
}

}  // namespace rollscope::rscap
