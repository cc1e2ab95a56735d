// A capture of any length, gone through a few blocks at a time.
#pragma once

#include <functional>

#include "capture_format/support/result.h"
#include "core/model/capture.h"

namespace rollscope {

// A part has the names and notes so far, and its own blocks, which may end within a frame. False stops the reading.
using TakePart = std::function<bool(const Capture& part, bool is_last)>;

// Each call starts again from the first part.
using ReadParts = std::function<Status(const TakePart& take)>;

// A capture that has kept its blocks is its own only part.
inline ReadParts asOnePart(const Capture& whole) {
  return [&whole](const TakePart& take) {
    take(whole, true);
    return Status();
  };
}

}  // namespace rollscope
