#include "core/model/event_times.h"

#include <algorithm>

namespace rollscope {

std::int64_t measuredOriginNs(const Capture& capture) {
  // A trace's times already count from its start, and so do its waves'.
  if (capture.trace) {
    return 0;
  }
  std::optional<std::int64_t> origin;
  const auto consider = [&](std::int64_t ns) { origin = std::min(origin.value_or(ns), ns); };
  for (const auto& block : capture.blocks) {
    for (std::size_t row = 0; row < block->events.start_ns.size(); ++row) {
      if (block->isTimed(row)) {
        consider(block->events.start_ns[row]);
      }
    }
    for (const rscap::Submit& submit : block->submits) {
      for (const std::int64_t ns : {submit.cpu_start_ns, submit.gpu_start_ns}) {
        if (ns != 0) {
          consider(ns);
        }
      }
    }
  }
  return origin.value_or(0);
}

}  // namespace rollscope
