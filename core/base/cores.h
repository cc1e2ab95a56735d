// How many threads can work at once.
#pragma once

#include <sched.h>

#include <algorithm>
#include <cstddef>
#include <thread>

namespace rollscope::platform {

// Those that the calling thread may run on, which `taskset` or a container may limit.
inline std::size_t usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores))
                                                         : std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace rollscope::platform
