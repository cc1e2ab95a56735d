// Spreads work on a trace's engines over the processor's cores.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <vector>

#include "core/base/cores.h"

namespace rollscope::trace {

// Calls work(i) for each i below `count`, on all cores. An exception is passed on to the caller. If the calling
// thread runs out of work first, it calls waiting() now and then.
template <typename Work>
void forEachInParallel(
    std::size_t count, const Work& work, const std::function<void()>& waiting = [] {}) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      work(i);
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(count, platform::usableCores())) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, drain));
  }
  drain();
  for (std::future<void>& helper : helpers) {
    while (helper.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
      waiting();
    }
    helper.get();
  }
}

}  // namespace rollscope::trace
