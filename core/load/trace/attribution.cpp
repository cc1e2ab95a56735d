#include "core/load/trace/attribution.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "core/load/trace/alignment.h"
#include "core/load/trace/launches.h"
#include "core/load/trace/parallel.h"

namespace rollscope::trace {
namespace {

constexpr std::size_t kStageCodes = 16;
constexpr std::uint32_t kSyncIdMask = 0x3FF;
constexpr double kAlignmentErrorSeconds = 250e-9;
constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

// Commands, as indices into the log, by launcher.
using LaunchOrder = std::array<std::vector<std::uint32_t>, kLauncherCount>;

// Waves that start from `cycles` on belong to `command`.
struct Boundary {
  std::uint64_t cycles = 0;
  std::uint32_t command = sqtt::kNoEvent;
};

// Must be asked in order of time.
class Owners {
 public:
  Owners() = default;
  explicit Owners(std::vector<Boundary> boundaries) : boundaries_(std::move(boundaries)) {}

  bool empty() const { return boundaries_.empty(); }
  std::uint32_t at(std::uint64_t cycles) {
    for (; next_ < boundaries_.size() && boundaries_[next_].cycles <= cycles; ++next_) {
      current_ = boundaries_[next_].command;
    }
    return current_;
  }

 private:
  std::vector<Boundary> boundaries_;
  std::size_t next_ = 0;
  std::uint32_t current_ = sqtt::kNoEvent;
};

struct WaveSpan {
  std::uint64_t first_start = kNever;
  std::uint64_t last_end = 0;
  std::uint64_t last_seen_end = 0;  // of the waves whose end token came
  std::uint64_t waves = 0;
  std::uint64_t wave_cycles = 0;
};

// Matches one stage's sync tokens to draws: by their ids, else by order. Empty if neither fits.
std::vector<Boundary> matchSyncs(const std::vector<sqtt::Token>& syncs, const std::vector<std::uint32_t>& draws,
                                 const CommandLog& log) {
  std::vector<Boundary> boundaries;
  std::size_t draw = 0;
  for (const sqtt::Token& sync : syncs) {
    while (draw < draws.size() && log.commands[draws[draw]].setup.sync_id != (sync.value & kSyncIdMask)) {
      ++draw;
    }
    if (draw < draws.size()) {
      boundaries.push_back({sync.cycles, draws[draw++]});
    }
  }
  const bool ids_fit =
      boundaries.size() == syncs.size() &&
      std::any_of(syncs.begin(), syncs.end(), [&](const auto& sync) { return sync.value != syncs[0].value; });
  if (ids_fit) {
    return boundaries;
  }
  boundaries.clear();
  for (std::size_t i = 0; i < syncs.size() && syncs.size() == draws.size(); ++i) {
    boundaries.push_back({syncs[i].cycles, draws[i]});
  }
  return boundaries;
}

class EngineAttribution {
 public:
  EngineAttribution(Engine& engine, const CommandLog& log, const LaunchOrder& order)
      : engine_(engine), spans_(log.commands.size()) {
    for (std::size_t source = 0; source < origins_.size(); ++source) {
      origins_[source] = sqtt::originOf(engine.stream.generation, source);
    }
    const LaunchCycles seen = launchCycles(engine.stream);
    for (std::size_t launcher = 0; launcher < kLauncherCount; ++launcher) {
      // An engine that missed a launch cannot be matched by order; it takes the reference engine's times.
      const bool saw_all = seen[launcher].size() == order[launcher].size();
      std::vector<Boundary> boundaries;
      for (const std::uint32_t command : order[launcher]) {
        boundaries.push_back(
            {saw_all ? seen[launcher][boundaries.size()] : engine.clock.cyclesOf(log.commands[command].issue),
             command});
      }
      if (launcher == kDrawLauncher && !boundaries.empty()) {
        readSyncs(log, order[launcher], boundaries.front().cycles);
      }
      by_launch_[launcher] = Owners(std::move(boundaries));
    }
  }

  void assign(EventIndex first_event) {
    for (sqtt::Wave& wave : engine_.stream.waves) {
      const sqtt::Origin& origin = origins_[wave.source];
      const std::size_t launcher = launcherOf(origin);
      const bool by_sync = launcher == kDrawLauncher && !by_sync_[origin.stage_code].empty();
      const std::uint32_t command =
          (by_sync ? by_sync_[origin.stage_code] : by_launch_[launcher]).at(wave.start_cycles);
      if (command == sqtt::kNoEvent || !wave.has_start) {
        continue;
      }
      wave.event = first_event + command;
      WaveSpan& span = spans_[command];
      span = {std::min(span.first_start, wave.start_cycles), std::max(span.last_end, wave.end_cycles),
              std::max(span.last_seen_end, wave.has_end ? wave.end_cycles : 0), span.waves + 1,
              span.wave_cycles + (wave.end_cycles - wave.start_cycles)};
      graphics_waves_ += launcher == kDrawLauncher ? 1 : 0;
      approximate_waves_ += launcher == kDrawLauncher && !by_sync ? 1 : 0;
    }
  }

  void addTo(CommandLog& log, std::int64_t clock_error, ThreadTrace& trace) const {
    for (std::size_t i = 0; i < spans_.size(); ++i) {
      if (spans_[i].waves == 0) {
        continue;
      }
      Command& command = log.commands[i];
      const TimeRange own{engine_.clock.timeOf(spans_[i].first_start), engine_.clock.timeOf(spans_[i].last_end)};
      command.work = command.waves == 0
                         ? own
                         : TimeRange{std::min(command.work.begin, own.begin), std::max(command.work.end, own.end)};
      command.certain_end = std::max(command.certain_end, engine_.clock.timeOf(spans_[i].last_seen_end) - clock_error);
      command.waves += spans_[i].waves;
      // At the engine's mean speed during the command.
      const std::uint64_t cycles = std::max<std::uint64_t>(spans_[i].last_end - spans_[i].first_start, 1);
      command.wave_time +=
          static_cast<double>(spans_[i].wave_cycles) * static_cast<double>(own.length()) / static_cast<double>(cycles);
    }
    trace.graphics_waves += graphics_waves_;
    trace.approximate_waves += approximate_waves_;
  }

 private:
  // No source says whether a sync token leads its draw's waves or follows them, but the stream does:
  // a stage has waves either after its last sync or before its first.
  void readSyncs(const CommandLog& log, const std::vector<std::uint32_t>& draws, std::uint64_t first_draw_cycles) {
    std::array<std::vector<sqtt::Token>, kStageCodes> syncs;
    for (const sqtt::Token& token : engine_.stream.tokens) {
      if (token.kind == sqtt::Token::Kind::kSync && token.cycles >= first_draw_cycles) {
        syncs[token.index].push_back(token);
      }
    }
    std::int64_t votes_for_following = 0;
    for (const sqtt::Wave& wave : engine_.stream.waves) {
      const auto& own = syncs[origins_[wave.source].stage_code];
      if (launcherOf(origins_[wave.source]) == kDrawLauncher && !own.empty() &&
          wave.start_cycles >= first_draw_cycles) {
        votes_for_following +=
            (wave.start_cycles < own.front().cycles ? 1 : 0) - (wave.start_cycles > own.back().cycles ? 1 : 0);
      }
    }
    for (std::size_t stage = 0; stage < kStageCodes; ++stage) {
      std::vector<Boundary> boundaries = matchSyncs(syncs[stage], draws, log);
      for (std::size_t i = boundaries.size(); votes_for_following > 0 && i-- > 0;) {
        boundaries[i].cycles = i == 0 ? first_draw_cycles : boundaries[i - 1].cycles + 1;
      }
      by_sync_[stage] = Owners(std::move(boundaries));
    }
  }

  Engine& engine_;
  std::array<sqtt::Origin, 256> origins_;
  std::array<Owners, kLauncherCount> by_launch_;
  std::array<Owners, kStageCodes> by_sync_;
  std::vector<WaveSpan> spans_;
  std::uint64_t graphics_waves_ = 0;
  std::uint64_t approximate_waves_ = 0;
};

}  // namespace

void attributeWaves(TracedRun& traced, CommandLog& log, EventIndex first_event, ThreadTrace& trace) {
  LaunchOrder order;
  for (std::uint32_t i = 0; i < log.commands.size(); ++i) {
    const Command& command = log.commands[i];
    if (command.kind != rscap::CommandKind::kBarrier) {
      order[command.kind == rscap::CommandKind::kDraw ? kDrawLauncher : command.queue].push_back(i);
    }
  }
  const Engine& reference = referenceEngine(traced);
  const auto clock_error = static_cast<std::int64_t>(kAlignmentErrorSeconds * static_cast<double>(trace.clock.hz));
  std::vector<std::optional<EngineAttribution>> attributions(traced.engines.size());
  forEachInParallel(traced.engines.size(),
                    [&](std::size_t i) { attributions[i].emplace(traced.engines[i], log, order).assign(first_event); });
  // In the engines' order, so that no sum depends on which thread ended first.
  for (std::size_t i = 0; i < attributions.size(); ++i) {
    attributions[i]->addTo(log, &traced.engines[i] == &reference ? 0 : clock_error, trace);
  }
}

}  // namespace rollscope::trace
