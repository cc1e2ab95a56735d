// Sorts events into the classes that a timeline colours them by.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/report.h"

namespace rollscope {

enum class ColorBy : std::uint8_t { kContext, kRoll, kCause, kPipeline, kLabel };

// At a byte an event.
struct EventClasses {
  // Class 0 holds the events that the question does not apply to.
  static constexpr std::uint8_t kChangedRoll = 1;
  static constexpr std::uint8_t kRedundantRoll = 2;
  // Ranks past the last colour share it, for causes, or start over, for pipelines and labels.
  static constexpr std::uint8_t kCauseClasses = 7;
  static constexpr std::uint8_t kGroupClasses = 14;

  ColorBy by = ColorBy::kContext;
  EventIndex first_event = 0;
  std::vector<std::uint8_t> of_event;  // from that one on; empty for kContext, where the lane decides
  std::vector<std::string> names;      // by class, the costliest first; of its first member if it has several
};

EventClasses classifyEvents(const Capture& capture, const Report& report, ColorBy by);

}  // namespace rollscope
