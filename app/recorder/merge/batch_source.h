#pragma once

#include <filesystem>
#include <memory>

#include "capture_format/native/reader.h"

namespace rollscope::recorder {

// Reads a .rscap file one batch at a time. Its other records go to `rest` as they are met.
class BatchSource : private native::RecordSink {
 public:
  static Result<std::unique_ptr<BatchSource>> open(const std::filesystem::path& path, native::RecordSink& rest);

  // The next batch, or null at the end. Valid until take().
  const native::Batch* peek();
  native::Batch take();

  // Known once peek() has given null.
  bool sawEndMark() const { return reader_.sawEndMark(); }
  // Found from the chunks' headers alone.
  std::uint32_t lastFrame() const;

 private:
  BatchSource(SharedBytes file, native::Reader reader, native::RecordSink& rest)
      : file_(std::move(file)), reader_(std::move(reader)), rest_(rest) {}

  void add(native::Info info) override { rest_.add(std::move(info)); }
  void add(native::Tables tables) override { rest_.add(std::move(tables)); }
  void add(native::Batch batch) override { next_ = std::move(batch); }
  void add(native::Extension extension) override { rest_.add(std::move(extension)); }
  void add(native::Note note) override { rest_.add(std::move(note)); }

  SharedBytes file_;
  native::Reader reader_;
  native::RecordSink& rest_;
  std::optional<native::Batch> next_;
};

}  // namespace rollscope::recorder
