// Reads any frames of a long .rscap file again, so that the rest need not stay in memory.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/load/load.h"

namespace rollscope {

// A page is a run of whole frames. The pager keeps what the decoder knew at the start of each, so a page that is
// read again gives the very blocks that it gave the first time. Any thread may read.
class Pager {
 public:
  struct Page {
    std::uint32_t first_frame = 0;
    std::uint32_t last_frame = 0;
    EventIndex end_event = 0;
    std::uint64_t bytes = 0;  // an estimate of what its blocks take, with their schedule and timeline
  };
  using Pages = std::span<const Page>;

  struct Opened {
    Capture capture;                     // with a pager, it holds only the first pages
    std::shared_ptr<const Pager> pager;  // null if all fits in `memory_bytes`, or the format has no index
  };
  // As loadCapture(). `on_full` is told the capture so far, at the moment when it stops keeping blocks.
  static Result<Opened> open(Paths paths, const LoadOptions& options, std::uint64_t memory_bytes,
                             const std::function<void(const Capture&)>& on_full = {});

  EventIndex eventCount() const { return pages_.back().end_event; }
  // Those that hold any of these frames.
  Pages pagesOf(std::uint32_t first_frame, std::uint32_t last_frame) const;
  // The frame's page and its neighbours: few enough to be read without a wait.
  Pages around(std::uint32_t frame) const;
  static std::uint64_t bytesOf(Pages pages);
  bool fits(Pages pages) const { return bytesOf(pages) <= memory_bytes_; }

  // An error if the file no longer holds what it did.
  Result<Blocks> read(const Page& page) const;

 private:
  class Builder;

  std::uint64_t memory_bytes_ = 0;
  std::vector<Page> pages_;
  std::shared_ptr<Builder> builder_;
  mutable std::mutex mutex_;  // for the builder
};

}  // namespace rollscope
