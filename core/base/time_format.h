// Times and ruler ticks as text, in the unit that the user chose.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/scale.h"

namespace rollscope::timeline {

enum class TimeUnit : std::uint8_t { kAuto, kCycles, kNanoseconds, kMicroseconds, kMilliseconds };

// What one tick of a timeline is.
struct TickRate {
  double ns_per_tick = 1;  // 0 when the clock's speed is unknown
  bool ticks_are_cycles = false;

  static TickRate nanoseconds() { return {}; }
  static TickRate cycles(double hertz) { return {hertz > 0 ? 1e9 / hertz : 0, true}; }
  bool operator==(const TickRate&) const = default;
};

struct RulerTick {
  Time time = 0;
  std::string label;
};

// Writes ticks in the unit that the user chose, or in the nearest that the clock allows.
struct TimeFormat {
  TickRate rate;
  TimeUnit unit = TimeUnit::kAuto;

  // About three significant digits: "1.25 µs", "1,750 cycles".
  std::string duration(Time ticks) const;
  // With enough digits to tell apart two times that are `resolution_ticks` apart.
  std::string position(Time ticks, double resolution_ticks) const;
  // Round times across the view, at least `spacing_px` apart.
  std::vector<RulerTick> ruler(const Scale& scale, double spacing_px) const;
};

// The first of 1, 2, 5, 10, 20 and so on, or of their fractions, that is at least `least`.
double roundStepFrom(double least);

// "1,234.50", whatever the locale.
std::string groupDigits(double value, int decimals = 0);

}  // namespace rollscope::timeline
