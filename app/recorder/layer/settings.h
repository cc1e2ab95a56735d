#pragma once

#include "app/recorder/common/protocol.h"
#include "capture_format/native/records.h"

namespace rollscope::layer {

// What to record. A device keeps its own copy, less what it cannot do.
struct Settings {
  native::Timing timing = native::Timing::kNone;
  bool tags = false;
  bool count_work = false;
  bool check_races = false;
  recorder::FrameRange frames;

  bool timed() const { return timing != native::Timing::kNone; }
};

}  // namespace rollscope::layer
