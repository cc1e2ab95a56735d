#include "core/base/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rollscope {

std::string_view basisName(Basis basis) {
  constexpr std::string_view kNames[] = {"exact", "measured", "modelled", "shared"};
  return kNames[static_cast<std::size_t>(basis)];
}

std::int64_t Clock::toNs(std::int64_t ticks) const {
  if (hz == kNanosecondHz || hz <= 0) {
    return ticks;
  }
  // Whole seconds apart from the rest, so that nothing overflows or loses precision.
  constexpr std::int64_t kMaxSeconds = 9'000'000'000;
  const double rest = static_cast<double>(ticks % hz) * kNanosecondHz / static_cast<double>(hz);
  return std::clamp(ticks / hz, -kMaxSeconds, kMaxSeconds) * kNanosecondHz + std::llround(rest);
}

std::string formatNs(std::int64_t ns) {
  auto value = static_cast<double>(ns);
  if (std::abs(value) < 1000) {
    return fmt::format("{} ns", ns);
  }
  constexpr std::string_view kUnits[] = {"µs", "ms", "s"};
  std::size_t unit = 0;
  for (value /= 1000; std::abs(value) >= 999.5 && unit + 1 < std::size(kUnits); ++unit) {
    value /= 1000;
  }
  const int decimals = std::abs(value) < 9.995 ? 2 : static_cast<int>(std::abs(value) < 99.95);
  return fmt::format("{:.{}f} {}", value, decimals, kUnits[unit]);
}

std::string formatCount(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t at = digits.size(); at > 3; at -= 3) {
    digits.insert(at - 3, 1, ',');
  }
  return digits;
}

std::string countOf(std::uint64_t count, std::string_view singular, std::string_view plural) {
  if (count == 1 || plural.empty()) {
    return fmt::format("{} {}{}", formatCount(count), singular, count == 1 ? "" : "s");
  }
  return fmt::format("{} {}", formatCount(count), plural);
}

std::string formatShare(double part, double whole) {
  const double percent = whole > 0 ? 100 * part / whole : 0;
  if (percent > 0 && percent < 0.05) {
    return "under 0.1%";
  }
  return fmt::format("{:.{}f}%", percent, percent > 0 && percent < 9.95 ? 1 : 0);
}

}  // namespace rollscope
