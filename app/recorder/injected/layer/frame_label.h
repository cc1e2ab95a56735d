// The labels with which programs that never present mark their frames for Radeon GPU Profiler.
#pragma once

#include <cstdint>
#include <string_view>

namespace rollscope::layer {

enum class FrameLabel : std::uint8_t { kNone, kBegin, kEnd };

inline FrameLabel frameLabelOf(const char* text) {
  const std::string_view name = text != nullptr ? text : "";
  return name == "AmdFrameBegin" ? FrameLabel::kBegin : name == "AmdFrameEnd" ? FrameLabel::kEnd : FrameLabel::kNone;
}

}  // namespace rollscope::layer
