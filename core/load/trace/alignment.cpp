#include "core/load/trace/alignment.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "core/load/trace/launches.h"

namespace rollscope::trace {
namespace {

// A raw stream does not state the reference clock's rate; every GPU seen so far has this one.
constexpr double kUsualTickHz = 100e6;

bool isIntact(const sqtt::EngineTrace& stream) {
  return stream.lost_packets.count + stream.bad_tokens.count + stream.rough_joins.count == 0;
}

template <typename Score>
const Engine& bestEngine(const TracedRun& traced, const Score& score) {
  std::vector<decltype(score(traced.engines[0].stream))> scores;
  for (const Engine& engine : traced.engines) {
    scores.push_back(score(engine.stream));
  }
  return traced.engines[std::max_element(scores.begin(), scores.end()) - scores.begin()];
}

std::vector<std::uint64_t> allLaunchCycles(const sqtt::EngineTrace& stream) {
  std::vector<std::uint64_t> cycles;
  for (const sqtt::Token& token : stream.tokens) {
    if (isLaunch(token)) {
      cycles.push_back(token.cycles);
    }
  }
  return cycles;
}

// A launch reaches all engines at the same moment.
void alignByCommands(Engine& engine, const Engine& guide) {
  const std::vector<std::uint64_t> own = allLaunchCycles(engine.stream);
  const std::vector<std::uint64_t> guides = allLaunchCycles(guide.stream);
  if (own.empty() || guides.empty()) {
    engine.clock = guide.clock;
    return;
  }
  std::vector<ClockMap::Knot> knots(own.size() == guides.size() ? own.size() : 1);
  for (std::size_t i = 0; i < knots.size(); ++i) {
    knots[i] = {static_cast<double>(own[i]), guide.clock.exactTimeOf(guides[i])};
  }
  engine.clock = ClockMap(knots, ClockMap::Pause::kBeforeKnot);
  engine.alignment = Alignment::kCommands;
}

// A trace may idle for milliseconds before its first command.
double firstActivity(const TracedRun& traced) {
  double first = std::numeric_limits<double>::infinity();
  const Engine& reference = referenceEngine(traced);
  const auto& tokens = reference.stream.tokens;
  const auto command = std::find_if(tokens.begin(), tokens.end(),
                                    [](const auto& token) { return isLaunch(token) || token.isMarkerWord(); });
  if (command != tokens.end()) {
    first = reference.clock.exactTimeOf(command->cycles);
  }
  for (const Engine& engine : traced.engines) {
    const auto& waves = engine.stream.waves;
    const auto wave = std::find_if(waves.begin(), waves.end(), [](const sqtt::Wave& each) { return each.has_start; });
    if (wave != waves.end()) {
      first = std::min(first, engine.clock.exactTimeOf(wave->start_cycles));
    }
  }
  return first == std::numeric_limits<double>::infinity() ? reference.clock.exactTimeOf(0) : first;
}

}  // namespace

const Engine& referenceEngine(const TracedRun& traced) {
  return bestEngine(traced, [](const sqtt::EngineTrace& stream) {
    const auto launches = std::count_if(stream.tokens.begin(), stream.tokens.end(), isLaunch);
    const auto markers = std::count_if(stream.tokens.begin(), stream.tokens.end(),
                                       [](const auto& token) { return token.isMarkerWord(); });
    return std::tuple(launches != 0, isIntact(stream), markers, launches);
  });
}

ReferenceClock::ReferenceClock(const TracedRun& traced) {
  const auto stated_hz = static_cast<double>(traced.profile.device.value_or(rgp::Device{}).timestamp_hz);
  tick_hz_ = stated_hz >= 1e6 && stated_hz <= 1e10 ? stated_hz : kUsualTickHz;
  for (const Engine& engine : traced.engines) {
    const auto& samples = engine.stream.clock_samples;
    if (!first_tick_ && !samples.empty()) {
      first_tick_ = samples.front().ticks;
    }
    fits_.push_back(fitSamples(samples, first_tick_.value_or(0), tick_hz_));
  }
}

void ReferenceClock::align(TracedRun& traced, Clock clock, std::int64_t start) {
  time_per_tick_ = static_cast<double>(clock.hz) / tick_hz_;
  for (std::size_t i = 0; i < fits_.size(); ++i) {
    std::vector<ClockMap::Knot> knots = fits_[i];
    for (ClockMap::Knot& knot : knots) {
      knot.time *= time_per_tick_;
    }
    traced.engines[i].clock = ClockMap(knots, ClockMap::Pause::kHalfway);
    traced.engines[i].alignment = knots.empty() ? Alignment::kNone : Alignment::kSamples;
  }
  const Engine& guide = bestEngine(traced, [](const sqtt::EngineTrace& stream) {
    return std::tuple(!stream.clock_samples.empty(), isIntact(stream), stream.clock_samples.size(),
                      stream.tokens.size());
  });
  for (Engine& engine : traced.engines) {
    if (engine.alignment == Alignment::kNone && &engine != &guide) {
      alignByCommands(engine, guide);
    }
  }
  time_of_first_tick_ = static_cast<double>(start) - firstActivity(traced);
  for (Engine& engine : traced.engines) {
    engine.clock.shift(time_of_first_tick_);
  }
}

std::optional<std::int64_t> ReferenceClock::timeOfTick(std::uint64_t tick) const {
  if (!first_tick_) {
    return std::nullopt;
  }
  // A gfx11 stream has only the counter's low 36 bits, so no more of the difference can be trusted.
  constexpr int kUnknownBits = 64 - 36;
  const std::int64_t ticks = static_cast<std::int64_t>((tick - *first_tick_) << kUnknownBits) >> kUnknownBits;
  return std::llround(
      std::clamp(time_of_first_tick_ + static_cast<double>(ticks) * time_per_tick_, -kLatestTime, kLatestTime));
}

}  // namespace rollscope::trace
