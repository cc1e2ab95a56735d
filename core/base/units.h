// The basis of a figure, clocks, and numbers as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rollscope {

// Where a figure comes from.
enum class Basis : std::uint8_t {
  kExact,     // decoded from the command stream
  kMeasured,  // timed or counted by hardware
  kModelled,  // computed by the stall model
  kShared,    // an even share of a span that was measured for several events
};

std::string_view basisName(Basis basis);

// The unit of a run of integer times.
struct Clock {
  static constexpr std::int64_t kNanosecondHz = 1'000'000'000;
  std::int64_t hz = kNanosecondHz;

  std::int64_t toNs(std::int64_t ticks) const;  // to the nearest
};

// A time with its clock. A cycle is shorter than a nanosecond, so it is rounded only when it is written.
struct Ticks {
  std::int64_t count = 0;
  Clock clock;

  std::int64_t ns() const { return clock.toNs(count); }
  double fineNs() const {
    const auto ticks = static_cast<double>(count);
    return clock.hz == Clock::kNanosecondHz || clock.hz <= 0
               ? ticks
               : ticks * Clock::kNanosecondHz / static_cast<double>(clock.hz);
  }
};

// For people: "412 ns", "25.1 µs", "1.20 ms"; "2,804"; "1 draw", "2,804 draws"; "86%".
std::string formatNs(std::int64_t ns);
std::string formatCount(std::uint64_t count);
std::string countOf(std::uint64_t count, std::string_view singular, std::string_view plural = {});
std::string formatShare(double part, double whole);

}  // namespace rollscope
