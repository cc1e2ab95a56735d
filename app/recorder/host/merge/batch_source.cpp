#include "app/recorder/host/merge/batch_source.h"

#include "core/base/files.h"

namespace rollscope::recorder {

Result<std::unique_ptr<BatchSource>> BatchSource::open(const std::filesystem::path& path, rscap::RecordSink& rest) {
  return platform::readFile(path).and_then([&](const SharedBytes& file) {
    return rscap::Reader::open(file).map([&](rscap::Reader&& reader) {
      return std::unique_ptr<BatchSource>(new BatchSource(file, std::move(reader), rest));
    });
  });
}

const rscap::Batch* BatchSource::peek() {
  while (!next_ && reader_.next(*this)) {
  }
  return next_ ? &*next_ : nullptr;
}

rscap::Batch BatchSource::take() {
  peek();
  return std::exchange(next_, std::nullopt).value_or(rscap::Batch{});
}

std::uint32_t BatchSource::lastFrame() const {
  std::uint32_t last = 0;
  for (std::uint64_t at = rscap::kFileHeaderBytes; at < file_.size();) {
    const auto header = loadAt<rscap::ChunkHeader>(file_, at);
    if (header.kind == rscap::ChunkKind::kBatch) {
      last = std::max(last, header.frame);
    }
    at += sizeof header + header.stored_bytes;
  }
  return last;
}

}  // namespace rollscope::recorder
