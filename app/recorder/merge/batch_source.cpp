#include "app/recorder/merge/batch_source.h"

#include "core/platform/files.h"

namespace rollscope::recorder {

Result<std::unique_ptr<BatchSource>> BatchSource::open(const std::filesystem::path& path, native::RecordSink& rest) {
  return platform::readFile(path).and_then([&](const SharedBytes& file) {
    return native::Reader::open(file).map([&](native::Reader&& reader) {
      return std::unique_ptr<BatchSource>(new BatchSource(file, std::move(reader), rest));
    });
  });
}

const native::Batch* BatchSource::peek() {
  while (!next_ && reader_.next(*this)) {
  }
  return next_ ? &*next_ : nullptr;
}

native::Batch BatchSource::take() {
  peek();
  return std::exchange(next_, std::nullopt).value_or(native::Batch{});
}

std::uint32_t BatchSource::lastFrame() const {
  std::uint32_t last = 0;
  for (std::uint64_t at = native::kFileHeaderBytes; at < file_.size();) {
    const auto header = loadAt<native::ChunkHeader>(file_, at);
    if (header.kind == native::ChunkKind::kBatch) {
      last = std::max(last, header.frame);
    }
    at += sizeof header + header.stored_bytes;
  }
  return last;
}

}  // namespace rollscope::recorder
