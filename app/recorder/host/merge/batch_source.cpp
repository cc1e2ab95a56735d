#include "app/recorder/host/merge/batch_source.h"

#include <algorithm>
#include <utility>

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

BatchSource::BatchSource(SharedBytes file, rscap::Reader reader, rscap::RecordSink& rest)
    : file_(std::move(file)), reader_(std::move(reader)), rest_(rest) {
  for (std::uint64_t at = rscap::kFileHeaderBytes; at < file_.size();) {
    const auto header = loadAt<rscap::ChunkHeader>(file_, at);
    at += sizeof header + header.stored_bytes;
    if (at <= file_.size() && header.kind == rscap::ChunkKind::kBatch) {
      last_frame_ = std::max(last_frame_.value_or(0), header.frame);
    }
    has_end_mark_ = at <= file_.size() && header.kind == rscap::ChunkKind::kEnd;
  }
}

}  // namespace rollscope::recorder
