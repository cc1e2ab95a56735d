// Turns the bytes of a .rscap file into records.
#pragma once

#include <memory>
#include <optional>

#include "capture_format/rscap/chunk.h"
#include "capture_format/rscap/records.h"
#include "capture_format/support/result.h"

struct ZSTD_DCtx_s;

namespace rollscope::rscap {

bool isNative(Bytes file);

// Reads a .rscap file a chunk at a time. A damaged chunk becomes a Note, and reading goes on at the
// next sound one.
class Reader {
 public:
  // `file` must outlive the reader. With `only_frame`, other frames' batches are never touched.
  static Result<Reader> open(Bytes file, std::optional<std::uint32_t> only_frame = std::nullopt);

  // Gives the next chunk's record, if it has one, to `sink`. False when there are no more chunks.
  bool next(RecordSink& sink);

  // Reads to the end, and notes a missing end mark as damage.
  void readAll(RecordSink& sink);

  // Gives the records from the first chunk of frame `first` on, up to the first chunk of a frame after `last`.
  void readFrames(std::uint32_t first, std::uint32_t last, RecordSink& sink);

  bool sawEndMark() const { return saw_end_; }

 private:
  Reader(Bytes file, std::optional<std::uint32_t> only_frame);

  Result<ChunkHeader> headerAt(std::uint64_t offset) const;
  Result<Bytes> payloadAt(std::uint64_t offset, const ChunkHeader& header);
  Status deliver(const ChunkHeader& header, Bytes payload, RecordSink& sink);
  std::uint64_t findNextChunk(std::uint64_t from) const;
  void loadIndex();
  void makeIndex(RecordSink& sink);
  void skipByIndex();
  bool wanted(std::uint32_t frame) const { return !only_frame_ || frame == kNoFrame || frame == *only_frame_; }

  Bytes file_;
  std::optional<std::uint32_t> only_frame_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> zstd_;
  std::vector<std::uint8_t> unpacked_;
  std::uint64_t unpacked_total_ = 0;
  Index index_;
  std::size_t index_position_ = 0;
  std::uint64_t offset_ = kFileHeaderBytes;
  std::size_t unknown_fields_ = 0;
  std::size_t unknown_chunks_ = 0;
  bool saw_end_ = false;
};

}  // namespace rollscope::rscap
