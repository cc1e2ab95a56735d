// What `rollscope record` asked of the layer.
#pragma once

#include "app/recorder/protocol/protocol.h"
#include "capture_format/rscap/records.h"

namespace rollscope::layer {

// What to record. A device keeps its own copy, less what it cannot do.
struct Settings {
  rscap::Timing timing = rscap::Timing::kNone;
  bool tags = false;
  bool count_work = false;
  std::uint32_t checks = 0;  // the bits of hazards.h
  recorder::FrameRange frames;
  bool statistics = false;  // the driver's, of each pipeline
  bool isa = false;
  bool pictures = false;
  bool trigger = false;

  // Whether state calls, images and the targets of passes are followed.
  bool detailed() const { return tags || pictures; }
  bool timed() const { return timing != rscap::Timing::kNone; }
};

}  // namespace rollscope::layer
