// Pulls the batches of a .rscap file one by one.
#pragma once

#include <filesystem>
#include <memory>

#include "capture_format/rscap/reader.h"

namespace rollscope::recorder {

// Reads a .rscap file one batch at a time. Its other records go to `rest` as they are met.
class BatchSource : private rscap::RecordSink {
 public:
  static Result<std::unique_ptr<BatchSource>> open(const std::filesystem::path& path, rscap::RecordSink& rest);

  // The next batch, or null at the end. Valid until take().
  const rscap::Batch* peek();
  rscap::Batch take();

  // These two are found from the chunks' headers alone, so they are known from the start.
  bool hasEndMark() const { return has_end_mark_; }
  std::optional<std::uint32_t> lastFrame() const { return last_frame_; }

 private:
  BatchSource(SharedBytes file, rscap::Reader reader, rscap::RecordSink& rest);

  void add(rscap::Info info) override { rest_.add(std::move(info)); }
  void add(rscap::Tables tables) override { rest_.add(std::move(tables)); }
  void add(rscap::Batch batch) override { next_ = std::move(batch); }
  void add(rscap::Extension extension) override { rest_.add(std::move(extension)); }
  void add(rscap::Note note) override { rest_.add(std::move(note)); }

  SharedBytes file_;
  rscap::Reader reader_;
  rscap::RecordSink& rest_;
  std::optional<rscap::Batch> next_;
  std::optional<std::uint32_t> last_frame_;
  bool has_end_mark_ = false;
};

}  // namespace rollscope::recorder
