// Turns records into the bytes of a .rscap file.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "capture_format/rscap/chunk.h"
#include "capture_format/rscap/records.h"
#include "capture_format/support/result.h"

struct ZSTD_CCtx_s;

namespace rollscope::rscap {

// Writes records as a .rscap stream. Each record goes out at once as one whole chunk, so a program
// that is killed loses only what it had not yet added. Not thread-safe.
class Writer : public RecordSink {
 public:
  using Output = std::function<Status(Bytes)>;

  // Negative zstd levels are faster than 1.
  explicit Writer(Output output, int zstd_level = 1);

  void add(Info info) override;
  void add(Tables tables) override;
  void add(Batch batch) override;
  void add(Extension extension) override;
  void add(Note note) override;
  bool proceed(double fraction_done) override;

  // For a stream that may run for hours, since an index grows with every chunk. Readers do without.
  void leaveIndexEmpty() { indexes_ = false; }

  // The first failure; nothing is written after one.
  const Status& status() const { return status_; }

  // Writes the index and the end mark. Without them the capture opens as incomplete.
  Status finish();

 private:
  void writeChunk(ChunkKind kind, std::uint32_t frame, const std::string& payload);
  void write(Bytes bytes);

  Output output_;
  int zstd_level_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> zstd_;
  std::vector<std::uint8_t> chunk_;
  std::uint64_t offset_ = 0;
  Index index_;
  bool indexes_ = true;
  Status status_;
};

}  // namespace rollscope::rscap
