#include "core/base/time_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rollscope::timeline {
namespace {

struct ShownUnit {
  double per_tick;
  const char* name;
  int max_decimals;  // more would split a cycle or a nanosecond
  double ns = 0;     // in one of it, unless it is a cycle
};

ShownUnit shownUnit(const TimeFormat& format, Time magnitude_ticks) {
  const double ns_per_tick = format.rate.ns_per_tick;
  if (ns_per_tick <= 0 || (format.unit == TimeUnit::kCycles && format.rate.ticks_are_cycles)) {
    return {1, "cycles", 0};
  }
  const bool automatic = format.unit == TimeUnit::kAuto || format.unit == TimeUnit::kCycles;
  const double ns = std::abs(static_cast<double>(magnitude_ticks)) * ns_per_tick;
  if (automatic ? ns < 1e3 : format.unit == TimeUnit::kNanoseconds) {
    return {ns_per_tick, "ns", 0, 1};
  }
  if (automatic ? ns < 1e6 : format.unit == TimeUnit::kMicroseconds) {
    return {ns_per_tick / 1e3, "µs", 3, 1e3};
  }
  if (!automatic || ns < 1e9) {
    return {ns_per_tick / 1e6, "ms", 6, 1e6};
  }
  return {ns_per_tick / 1e9, "s", 9, 1e9};
}

// The decimals at which `step` shows in the last digit.
int decimalsFor(double step, const ShownUnit& unit) {
  return step > 0 ? std::clamp(static_cast<int>(std::ceil(-std::log10(step) - 1e-9)), 0, unit.max_decimals) : 0;
}

std::string inUnit(double value, int decimals, const ShownUnit& unit) {
  const std::string text = groupDigits(value, decimals) + " " + unit.name;
  return text == "1 cycles" ? "1 cycle" : text;
}

}  // namespace

double roundStepFrom(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (decade * factor >= least) {
      return decade * factor;
    }
  }
  return decade * 10;
}

std::string groupDigits(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", value, decimals);
  const std::size_t first_digit = text[0] == '-' ? 1 : 0;
  for (std::size_t at = std::min(text.find('.'), text.size()); at > first_digit + 3;) {
    at -= 3;
    text.insert(at, 1, ',');
  }
  return text;
}

std::string TimeFormat::duration(Time ticks) const {
  const ShownUnit shown = shownUnit(*this, ticks);
  // Made whole and divided last, as for formatNs, so that both give the same last digit.
  const double ns = static_cast<double>(ticks) * rate.ns_per_tick;
  const double value = shown.ns > 0 ? (std::abs(ns) < 1 ? ns : std::round(ns)) / shown.ns : static_cast<double>(ticks);
  // A cycle is shorter than a nanosecond, and must not read as no time at all.
  const bool under_a_nanosecond = ticks != 0 && std::abs(value) < std::pow(10, -shown.max_decimals);
  return inUnit(value, under_a_nanosecond ? shown.max_decimals + 1 : decimalsFor(std::abs(value) / 100, shown), shown);
}

std::string TimeFormat::position(Time ticks, double resolution_ticks) const {
  const ShownUnit shown = shownUnit(*this, ticks);
  return inUnit(static_cast<double>(ticks) * shown.per_tick, decimalsFor(resolution_ticks * shown.per_tick, shown),
                shown);
}

std::vector<RulerTick> TimeFormat::ruler(const Scale& scale, double spacing_px) const {
  const TimeRange range = scale.range();
  const ShownUnit shown = shownUnit(*this, std::max(std::abs(range.begin), std::abs(range.end)));
  const double finest = std::max(shown.per_tick, std::pow(10, -shown.max_decimals));
  const double step = roundStepFrom(std::max(scale.ticksPerPixel() * spacing_px * shown.per_tick, finest));
  const double first = std::ceil(static_cast<double>(range.begin) * shown.per_tick / step);

  std::vector<RulerTick> ticks;
  for (int i = 0; i <= scale.width() / spacing_px; ++i) {
    const double value = (first + i) * step;
    const Time time = std::llround(value / shown.per_tick);
    if (time >= range.end) {
      break;
    }
    ticks.push_back({time, inUnit(value, decimalsFor(step, shown), shown)});
  }
  return ticks;
}

}  // namespace rollscope::timeline
