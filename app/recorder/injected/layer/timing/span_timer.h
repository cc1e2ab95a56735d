// Shares the time between stamps among the commands that they enclose.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "capture_format/rscap/records.h"

namespace rollscope::layer {

// Times the commands and ranges of one primary command buffer, given them and its stamps in execution order.
// What lies between two stamps shares that span evenly. A barrier has a duration only if nothing else is in
// its span. Rows must come flagged kUntimed, and stay so unless stamps enclose them.
class SpanTimer {
 public:
  explicit SpanTimer(rscap::Batch& batch) : batch_(batch) {}

  void addCommand(std::uint32_t row);
  void addTransfer(std::size_t range);
  // A range that holds other work runs from the stamp before it opens to the stamp after it closes.
  void openRange(std::size_t range);
  void closeRange(std::size_t range);

  // Empty for a bad stamp, which spoils the spans on both sides.
  void addStamp(std::optional<std::int64_t> ns);

  // The first and last good stamps; 0 if there are none.
  std::int64_t firstNs() const { return first_ns_; }
  std::int64_t lastNs() const { return last_good_ns_; }

 private:
  struct Item {
    enum Kind : std::uint8_t { kWork, kBarrier, kTransfer } kind;
    std::size_t index;
  };

  void shareOut(std::int64_t start_ns, std::int64_t end_ns);
  void setTime(std::size_t row, std::int64_t start_ns, std::int64_t end_ns, bool shared);

  rscap::Batch& batch_;
  std::vector<Item> items_;  // since the last stamp
  std::vector<std::size_t> closed_ranges_;
  bool stamped_ = false;
  std::optional<std::int64_t> previous_ns_;
  std::int64_t first_ns_ = 0;
  std::int64_t last_good_ns_ = 0;
};

}  // namespace rollscope::layer
