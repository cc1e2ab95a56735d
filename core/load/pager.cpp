#include "core/load/pager.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "capture_format/rscap/reader.h"
#include "core/base/mapped_file.h"
#include "core/load/capture_builder.h"

namespace rollscope {
namespace {

constexpr std::uint64_t kPagesInMemory = 24;  // that would fill it
constexpr std::uint64_t kPagesAtHand = 3;

// Measured on the window, with the timeline open.
constexpr std::uint64_t kBytesPerModelledEvent = 330;
constexpr std::uint64_t kBytesPerTimedEvent = 50;
constexpr std::uint64_t kBytesPerExtensionByte = 3;

// Batches and the notes between them. The other records were taken the first time.
class Replay : public rscap::RecordSink {
 public:
  explicit Replay(CaptureBuilder& builder) : builder_(builder) {}

  void add(rscap::Info /*info*/) override {}
  void add(rscap::Tables /*tables*/) override {}
  void add(rscap::Batch batch) override { builder_.CaptureBuilder::add(std::move(batch)); }
  void add(rscap::Extension /*extension*/) override {}
  void add(rscap::Note note) override { builder_.add(std::move(note)); }
  bool proceed(double fraction_done) override { return builder_.proceed(fraction_done); }

 private:
  CaptureBuilder& builder_;
};

}  // namespace

class Pager::Builder : public CaptureBuilder {
 public:
  // The base class refers to `*options`.
  Builder(const CaptureFiles& files, std::unique_ptr<LoadOptions> options, Pager& pager,
          std::function<void(const Capture&)> on_full)
      : CaptureBuilder(files.name, *options),
        own_options_(std::move(options)),
        file_(files.inputs.front().bytes),
        pager_(pager),
        on_full_(std::move(on_full)) {}

  using CaptureBuilder::add;
  void add(rscap::Batch batch) override {
    std::vector<Page>& pages = pager_.pages_;
    if (pages.empty() || (batch.frame > pages.back().last_frame && pages.back().bytes >= pageBytes())) {
      stopKeepingIfFull();
      pages.push_back({batch.frame, batch.frame});
      starts_.push_back(place());
    }
    Page& page = pages.back();
    page.last_frame = std::max(page.last_frame, batch.frame);
    page.bytes += sizeof(Block) + (batch.packets.size() + batch.checkpoint.size()) * sizeof(std::uint32_t);
    for (const rscap::Extension& extension : batch.extensions) {
      page.bytes += extension.payload.size() * kBytesPerExtensionByte;
    }
    const std::uint64_t bytes_per_event = batch.packets.empty() ? kBytesPerTimedEvent : kBytesPerModelledEvent;
    const EventIndex before = events_;
    CaptureBuilder::add(std::move(batch));
    page.end_event = events_ = std::max(events_, capture().eventCount());
    page.bytes += (events_ - before) * bytes_per_event;
    if (!first_blocks_.empty()) {
      capture().blocks.clear();
    }
  }

  bool proceed(double fraction_done) override {
    constexpr double kMostMappedBytes = 8 << 20;
    if (std::abs(fraction_done - released_at_) * static_cast<double>(file_.size()) > kMostMappedBytes) {
      platform::releaseMapping(file_.data());
      released_at_ = fraction_done;
    }
    share_read_ = fraction_done;
    return CaptureBuilder::proceed(fraction_done);
  }

  // False if it has kept every block. Else `loaded` gets the first pages, and read() may be called.
  bool finishPages(Capture& loaded) {
    platform::releaseMapping(file_.data());
    if (first_blocks_.empty()) {
      return false;
    }
    *own_options_ = {.gpu = own_options_->gpu};
    on_full_ = nullptr;
    capture() = loaded;
    loaded.blocks = std::move(first_blocks_);
    return true;
  }

  Result<Blocks> read(const Page& page) {
    if (!reader_) {
      rscap::Reader::open(file_).map([this](rscap::Reader&& opened) { reader_.emplace(std::move(opened)); });
    }
    rewind(starts_[&page - pager_.pages_.data()]);
    if (Replay replay(*this); reader_) {
      reader_->readFrames(page.first_frame, page.last_frame, replay);
    }
    const EventIndex end_event = capture().eventCount();
    Blocks blocks = std::exchange(capture().blocks, {});
    if (blocks.empty() || end_event != page.end_event || blocks.back()->frame != page.last_frame) {
      return fail("the file has changed since it was opened, so its other frames cannot be read");
    }
    return blocks;
  }

 private:
  std::uint64_t pageBytes() const { return pager_.memory_bytes_ / kPagesInMemory; }

  // It stops as soon as the part that has been read shows that the whole will not fit.
  void stopKeepingIfFull() {
    if (first_blocks_.empty() && pager_.pages_.size() >= kPagesAtHand &&
        static_cast<double>(bytesOf(pager_.pages_)) > static_cast<double>(pager_.memory_bytes_) * share_read_) {
      if (on_full_) {
        on_full_(capture());
      }
      first_blocks_ = std::exchange(capture().blocks, {});
    }
  }

  std::unique_ptr<LoadOptions> own_options_;
  SharedBytes file_;
  Pager& pager_;
  std::function<void(const Capture&)> on_full_;
  std::vector<Place> starts_;  // of each page
  Blocks first_blocks_;        // empty while all are kept
  std::optional<rscap::Reader> reader_;
  EventIndex events_ = 0;
  double share_read_ = 0;
  double released_at_ = 0;
};

Result<Pager::Opened> Pager::open(Paths paths, const LoadOptions& options, std::uint64_t memory_bytes,
                                  const std::function<void(const Capture&)>& on_full) {
  return openCapture(paths, options).and_then([&](const CaptureFiles& files) {
    if (files.inputs.size() != 1 || !rscap::isNative(files.inputs.front().bytes) || options.frame) {
      return loadCapture(files, options).map([](Capture&& capture) { return Opened{std::move(capture)}; });
    }
    const auto pager = std::make_shared<Pager>();
    pager->memory_bytes_ = memory_bytes;
    pager->builder_ = std::make_shared<Builder>(files, std::make_unique<LoadOptions>(options), *pager, on_full);
    return loadCapture(files, options, *pager->builder_).map([&](Capture&& capture) {
      const bool is_paged = pager->builder_->finishPages(capture);
      return Opened{std::move(capture), is_paged ? pager : nullptr};
    });
  });
}

Pager::Pages Pager::pagesOf(std::uint32_t first_frame, std::uint32_t last_frame) const {
  const auto first = std::partition_point(pages_.begin(), pages_.end(),
                                          [&](const Page& page) { return page.last_frame < first_frame; });
  return {first,
          std::partition_point(first, pages_.end(), [&](const Page& page) { return page.first_frame <= last_frame; })};
}

Pager::Pages Pager::around(std::uint32_t frame) const {
  const std::size_t own = std::min<std::size_t>(pagesOf(frame, frame).data() - pages_.data(), pages_.size() - 1);
  const auto is_small = [this](std::size_t page) {
    return page < pages_.size() && pages_[page].bytes <= 2 * memory_bytes_ / kPagesInMemory;
  };
  const std::size_t first = is_small(own - 1) ? own - 1 : own;
  return Pages(pages_).subspan(first, own - first + (is_small(own + 1) ? 2 : 1));
}

std::uint64_t Pager::bytesOf(Pages pages) {
  return std::accumulate(pages.begin(), pages.end(), std::uint64_t{0},
                         [](std::uint64_t sum, const Page& page) { return sum + page.bytes; });
}

Result<Blocks> Pager::read(const Page& page) const {
  const std::lock_guard lock(mutex_);
  return builder_->read(page);
}

}  // namespace rollscope
