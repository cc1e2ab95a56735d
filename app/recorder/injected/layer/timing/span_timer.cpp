#include "app/recorder/injected/layer/timing/span_timer.h"

#include <algorithm>

namespace rollscope::layer {

void SpanTimer::addCommand(std::uint32_t row) {
  items_.push_back({batch_.commands.kind[row] == rscap::CommandKind::kBarrier ? Item::kBarrier : Item::kWork, row});
}

void SpanTimer::addTransfer(std::size_t range) { items_.push_back({Item::kTransfer, range}); }

void SpanTimer::openRange(std::size_t range) { batch_.ranges[range].start_ns = previous_ns_.value_or(0); }

void SpanTimer::closeRange(std::size_t range) { closed_ranges_.push_back(range); }

void SpanTimer::addStamp(std::optional<std::int64_t> ns) {
  if (ns && *ns < last_good_ns_) {
    ns.reset();
  }
  if (ns && previous_ns_) {
    shareOut(*previous_ns_, *ns);
  } else {
    for (const Item& item : items_) {
      if (item.kind != Item::kTransfer && (stamped_ || !ns)) {
        batch_.commands.flags[item.index] ^= rscap::kUntimed | rscap::kBadStamp;
      } else if (item.kind == Item::kBarrier) {
        setTime(item.index, *ns, *ns, true);
      }
    }
  }
  for (const std::size_t index : closed_ranges_) {
    rscap::Range& range = batch_.ranges[index];
    range.end_ns = range.start_ns != 0 ? ns.value_or(0) : 0;
  }
  items_.clear();
  closed_ranges_.clear();
  stamped_ = true;
  previous_ns_ = ns;
  last_good_ns_ = ns.value_or(last_good_ns_);
  first_ns_ = first_ns_ != 0 ? first_ns_ : last_good_ns_;
}

void SpanTimer::shareOut(std::int64_t start_ns, std::int64_t end_ns) {
  const std::int64_t work =
      std::count_if(items_.begin(), items_.end(), [](const Item& item) { return item.kind != Item::kBarrier; });
  const std::int64_t shares = work != 0 ? work : static_cast<std::int64_t>(items_.size());
  std::int64_t taken = 0;
  for (const Item& item : items_) {
    const bool takes_share = work == 0 || item.kind != Item::kBarrier;
    const std::int64_t from_ns = start_ns + (end_ns - start_ns) * taken / shares;
    taken += takes_share ? 1 : 0;
    const std::int64_t to_ns = start_ns + (end_ns - start_ns) * taken / shares;
    if (item.kind == Item::kTransfer) {
      batch_.ranges[item.index].start_ns = from_ns;
      batch_.ranges[item.index].end_ns = to_ns;
    } else {
      setTime(item.index, from_ns, to_ns, shares > 1 || !takes_share);
    }
  }
}

void SpanTimer::setTime(std::size_t row, std::int64_t start_ns, std::int64_t end_ns, bool shared) {
  rscap::Commands& commands = batch_.commands;
  commands.start_ns[row] = start_ns;
  commands.duration_ns[row] = end_ns - start_ns;
  commands.flags[row] = (commands.flags[row] & ~rscap::kUntimed) | (shared ? rscap::kSharedTime : 0);
}

}  // namespace rollscope::layer
