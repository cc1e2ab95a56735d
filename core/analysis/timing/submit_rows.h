#pragma once

#include <algorithm>

#include "core/model/block.h"

namespace rollscope::compute {

// Calls visit(submit, first row, end row) for each of a block's submits.
template <typename Visit>
void forEachSubmit(const Block& block, Visit visit) {
  std::size_t first = 0;
  for (std::size_t index = 0; index < block.submits.size(); ++index) {
    const bool is_last = index + 1 == block.submits.size();
    const std::size_t end =
        is_last ? block.size() : std::clamp<std::size_t>(block.submits[index + 1].first_command, first, block.size());
    visit(block.submits[index], first, end);
    first = end;
  }
}

// Whether a start and an end are both known, and near enough to zero for sums of them not to overflow.
inline bool isSpan(std::int64_t start_ns, std::int64_t end_ns) {
  constexpr std::int64_t kLatestNs = std::int64_t{1} << 60;
  constexpr std::int64_t kLongestNs = std::int64_t{1} << 42;  // over an hour
  return start_ns > 0 && end_ns >= start_ns && end_ns < kLatestNs && end_ns - start_ns < kLongestNs;
}

// An event's measured duration, if it has one.
inline std::optional<std::int64_t> durationNs(const Block& block, std::size_t row) {
  const std::int64_t start_ns = valueAt(block.events.start_ns, row);
  const std::int64_t duration_ns = valueAt(block.events.duration_ns, row);
  const auto end_ns = static_cast<std::int64_t>(static_cast<std::uint64_t>(start_ns) + duration_ns);
  return block.isTimed(row) && isSpan(start_ns, end_ns) ? std::optional(duration_ns) : std::nullopt;
}

}  // namespace rollscope::compute
