// The rows of a block, submit by submit.
#pragma once

#include <algorithm>

#include "core/model/event_times.h"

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

// How long a GPU timed the event to take, if it did.
inline std::optional<std::int64_t> durationNs(const Block& block, std::size_t row) {
  const EventTimes times = eventTimes(block, nullptr, row);
  return times.duration ? std::optional(times.duration->count) : std::nullopt;
}

}  // namespace rollscope::compute
