#include "core/model/clock_map.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rollscope::trace {
namespace {

using Knot = ClockMap::Knot;

constexpr double kJitterSeconds = 120e-9;  // samples in hardware traces stray this far from a line
constexpr double kLeastSampledSeconds = 8 * kJitterSeconds;
constexpr double kSlowestClockHz = 0.09e9;
constexpr double kFastestClockHz = 6e9;
constexpr double kSlowestShare = 1.0 / 16;  // of the usual speed; any slower, and the clock has paused

double interpolate(const std::vector<Knot>& knots, double Knot::*from, double Knot::*to, double value) {
  const auto next =
      std::partition_point(knots.begin(), knots.end(), [&](const Knot& knot) { return knot.*from <= value; });
  const Knot& near = next == knots.begin() ? *next : next[-1];
  const bool inside = next != knots.begin() && next != knots.end();
  const double slope = inside ? ((*next).*to - near.*to) / ((*next).*from - near.*from) : 1;
  return near.*to + (value - near.*from) * slope;
}

// The end of the longest run from `first` that one line from that point follows within `tolerance`.
std::size_t lastOnLine(const std::vector<Knot>& points, std::size_t first, double tolerance) {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  std::size_t next = first + 1;
  for (; next < points.size(); ++next) {
    const double cycles = points[next].cycles - points[first].cycles;
    const double time = points[next].time - points[first].time;
    if (time / cycles < least || time / cycles > most) {
      break;
    }
    least = std::max(least, (time - tolerance) / cycles);
    most = std::min(most, (time + tolerance) / cycles);
  }
  return next - 1;
}

// The times that a least-squares line gives to the first and the last point.
std::pair<double, double> fittedEnds(std::span<const Knot> points) {
  const Knot origin = points.front();
  Knot mean;
  for (const Knot& point : points) {
    mean.cycles += (point.cycles - origin.cycles) / static_cast<double>(points.size());
    mean.time += (point.time - origin.time) / static_cast<double>(points.size());
  }
  double covariance = 0;
  double variance = 0;
  for (const Knot& point : points) {
    const double cycles = point.cycles - origin.cycles - mean.cycles;
    covariance += cycles * (point.time - origin.time - mean.time);
    variance += cycles * cycles;
  }
  const double first = origin.time + mean.time - mean.cycles * covariance / variance;
  return {first, first + (points.back().cycles - origin.cycles) * covariance / variance};
}

}  // namespace

ClockMap::ClockMap(std::span<const Knot> knots, Pause pause) {
  if (!knots.empty()) {
    knots_ = {knots.front()};
  }
  double carried = 0;
  for (std::size_t i = 1; i < knots.size(); ++i) {
    const Knot last = knots_.back();
    const double cycles = knots[i].cycles - last.cycles;
    const double time = knots[i].time + carried - last.time;
    if (cycles <= 0) {
      continue;
    }
    if (time < 0) {
      carried += cycles - time;
    } else if (cycles >= 2 && cycles < time * kSlowestShare) {
      const double before = pause == Pause::kHalfway ? std::floor(cycles / 2) : cycles - 1;
      knots_.push_back({last.cycles + before - 0.5, last.time + before - 0.5});
      knots_.push_back({last.cycles + before + 0.5, last.time + time - (cycles - before - 0.5)});
    }
    knots_.push_back({knots[i].cycles, knots[i].time + carried});
  }
}

double ClockMap::exactTimeOf(std::uint64_t cycles) const {
  return interpolate(knots_, &Knot::cycles, &Knot::time, static_cast<double>(cycles));
}

std::int64_t ClockMap::timeOf(std::uint64_t cycles) const {
  return std::llrint(std::clamp(exactTimeOf(cycles), 0.0, kLatestTime));
}

std::uint64_t ClockMap::cyclesOf(std::int64_t time) const {
  return std::llrint(
      std::clamp(interpolate(knots_, &Knot::time, &Knot::cycles, static_cast<double>(time)), 0.0, kLatestTime));
}

void ClockMap::shift(double time) {
  for (Knot& knot : knots_) {
    knot.time += time;
  }
}

std::vector<Knot> fitSamples(std::span<const sqtt::ClockSample> samples, std::uint64_t first_tick, double tick_hz) {
  std::vector<Knot> points;
  for (const sqtt::ClockSample& sample : samples) {
    const Knot point{static_cast<double>(sample.cycles),
                     static_cast<double>(static_cast<std::int64_t>(sample.ticks - first_tick))};
    if (points.empty() || point.cycles > points.back().cycles) {
      points.push_back(point);
    }
  }
  std::vector<Knot> knots(points.begin(), points.begin() + (points.empty() ? 0 : 1));
  std::size_t previous_count = 0;
  for (std::size_t first = 0; first + 1 < points.size();) {
    const std::size_t count = lastOnLine(points, first, std::max(kJitterSeconds * tick_hz, 1.0)) - first + 1;
    const auto [begin, end] = fittedEnds(std::span(points).subspan(first, count));
    // Two lines meet at a knot; the one through more samples has more say.
    knots.back().time +=
        (begin - knots.back().time) * static_cast<double>(count) / static_cast<double>(count + previous_count);
    first += count - 1;
    knots.push_back({points[first].cycles, end});
    previous_count = count;
  }
  return knots;
}

std::optional<double> usualClockHz(std::span<const std::vector<Knot>> fits, double tick_hz) {
  std::vector<std::pair<double, double>> cycles_by_rate;
  double total = 0;
  double total_seconds = 0;
  for (const std::vector<Knot>& knots : fits) {
    for (std::size_t i = 1; i < knots.size(); ++i) {
      const double cycles = knots[i].cycles - knots[i - 1].cycles;
      const double seconds = (knots[i].time - knots[i - 1].time) / tick_hz;
      if (cycles >= kSlowestClockHz * seconds && cycles <= kFastestClockHz * seconds) {
        cycles_by_rate.emplace_back(cycles / seconds, cycles);
        total += cycles;
        total_seconds += seconds;
      }
    }
  }
  if (total_seconds < kLeastSampledSeconds) {
    return std::nullopt;
  }
  std::sort(cycles_by_rate.begin(), cycles_by_rate.end());
  double seen = 0;
  for (const auto& [hz, cycles] : cycles_by_rate) {
    seen += cycles;
    if (seen >= total / 2) {
      return hz;
    }
  }
  return std::nullopt;
}

}  // namespace rollscope::trace
