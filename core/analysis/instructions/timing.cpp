#include "core/analysis/instructions/timing.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "core/analysis/instructions/bound.h"
#include "core/analysis/instructions/candidates.h"
#include "core/analysis/instructions/waits.h"

namespace rollscope::isa {
namespace {

// One launch's waves, walked over one candidate.
struct Trial {
  Candidate candidate;
  std::vector<LineTimes> times;
  std::vector<TimedWave> sound;
  std::uint64_t unfit = 0;
  std::string first_fault;
};

std::string faultInWords(const WalkEnd& end) {
  switch (end.kind) {
    case WalkEnd::Kind::kMisfit:
      return fmt::format("the token at {:#x} is of another class of instruction", end.address);
    case WalkEnd::Kind::kLeavesCode:
      return fmt::format("the wave goes to {:#x}, where no instruction starts", end.address);
    case WalkEnd::Kind::kCodeLeft:
      return fmt::format("the tokens run out at {:#x}", end.address);
    default:
      return fmt::format("tokens are left at the end, {:#x}", end.address);
  }
}

// A kernel of nothing but its end leaves no token; nor does any, where instructions were not traced.
bool showsTracing(const TimedWave& timed) {
  return !timed.traced->steps.empty() || !timed.engine->stream.traced_waves.empty();
}

std::string whyNoWaves(const ThreadTrace& trace) {
  constexpr const char* kHow =
      "Trace a dispatch or a frame large enough to reach every SIMD, with `rocprofv3 --att`, with MESA_VK_TRACE=rgp "
      "RADV_THREAD_TRACE_INSTRUCTION_TIMING=true, or with instruction tracing on in the Radeon Developer Panel";
  if (trace.waveCount() == 0) {
    return fmt::format("the trace holds no wave. {}", kHow);
  }
  if (std::all_of(trace.engines.begin(), trace.engines.end(),
                  [](const trace::Engine& each) { return each.stream.traced_waves.empty(); })) {
    return fmt::format(
        "no wave has instruction tokens: either they were turned off, or no wave ran on the one unit of each engine "
        "that "
        "gives them. {}",
        kHow);
  }
  return trace.code.empty() ? "the trace holds no code. Give the kernel's ELF file with --code-object FILE, or open "
                              "the whole folder that rocprofv3 wrote"
                            : "no wave in the scope has instruction tokens";
}

class Timer {
 public:
  explicit Timer(Timing& timing) : timing_(timing), trace_(*timing.trace) {}

  void add(const Launch& launch, const std::vector<TimedWave>& all) {
    std::vector<TimedWave> whole;
    std::uint64_t cut_off = 0;
    std::uint64_t broken = 0;
    for (const TimedWave& timed : all) {
      if (timed.wave().has_end && !timed.traced->broken) {
        whole.push_back(timed);
      } else if (showsTracing(timed)) {
        ++(timed.traced->broken ? broken : cut_off);
      }
    }
    timing_.cut_off += cut_off;
    timing_.unsound += broken;
    const auto best = whole.empty() ? std::nullopt : bestTrial(launch, whole);
    if (!best) {
      noteMissingCode(launch, std::count_if(whole.begin(), whole.end(), showsTracing));
      return;
    }
    // Code that most waves do not fit is the wrong code, whatever the others do.
    if (best->sound.size() < std::max<std::size_t>(best->unfit, 1)) {
      refuse(*best);
      return;
    }
    timing_.unsound += best->unfit;
    KernelTiming& kernel = merge(*best);
    kernel.cut_off += cut_off;
    kernel.unsound += broken + best->unfit;
  }

  void finish() {
    const std::uint64_t unsound = timing_.unsound - refused_;
    if (unsound > 0) {
      timing_.warnings.push_back(fmt::format("{} left out as unsound: tokens were lost, or do not fit the code",
                                             countOf(unsound, "wave is", "waves are")));
    }
    if (timing_.cut_off > 0) {
      timing_.warnings.push_back(
          fmt::format("{} left out for want of an end", countOf(timing_.cut_off, "wave is", "waves are")));
    }
    if (timing_.without_code > 0) {
      timing_.warnings.push_back(fmt::format("{} left out for want of code: {}",
                                             countOf(timing_.without_code, "wave is", "waves are"), first_missing_));
    }
    for (KernelTiming& kernel : timing_.kernels) {
      kernel.times.resize(kernel.program->lines().size());
      kernel.waits_for = findWaits(kernel);
      kernel.bound = findBound(kernel);
    }
    std::stable_sort(timing_.kernels.begin(), timing_.kernels.end(),
                     [](const KernelTiming& a, const KernelTiming& b) { return a.wave_cycles > b.wave_cycles; });
  }

 private:
  static constexpr std::size_t kMostRefusals = 5;

  const std::shared_ptr<Program>& programOf(const Candidate& candidate, sqtt::Generation generation) {
    std::shared_ptr<Program>& program = programs_[candidate.function];
    if (!program) {
      program = std::make_shared<Program>(candidate.code->object, *candidate.function, generation);
    }
    return program;
  }

  // A wave is added as it is walked, and taken back if it turns out unsound.
  static WalkEnd addWave(Program& program, const TimedWave& timed, std::vector<LineTimes>& times) {
    for (;;) {
      times.resize(program.lines().size());
      const WalkEnd end = walkWave(program, timed, [&](const Visit& visit) { addVisit(visit, times); });
      if (end.kind != WalkEnd::Kind::kSound) {
        walkWave(program, timed, [&](const Visit& visit) { addVisit(visit, times, -1); });
      }
      if (end.kind != WalkEnd::Kind::kLeavesCode || !program.reach(end.address)) {
        return end;
      }
    }
  }

  Trial tryCandidate(const Candidate& candidate, const std::vector<TimedWave>& waves) {
    Trial trial{candidate};
    for (TimedWave timed : waves) {
      const sqtt::Generation generation = timed.engine->stream.generation;
      Program& program = *programOf(candidate, generation);
      timed.load_address = candidate.load_address;
      const auto end =
          program.generation() == generation ? std::optional(addWave(program, timed, trial.times)) : std::nullopt;
      if (end && end->kind == WalkEnd::Kind::kSound) {
        trial.sound.push_back(timed);
      } else if (showsTracing(timed) && trial.unfit++ == 0) {
        trial.first_fault =
            end ? faultInWords(*end)
                : fmt::format("it is for {}, and the trace is of {}", sqtt::generationName(program.generation()),
                              sqtt::generationName(generation));
      }
    }
    return trial;
  }

  std::optional<Trial> bestTrial(const Launch& launch, const std::vector<TimedWave>& waves) {
    std::optional<Trial> best;
    for (const Candidate& candidate : candidatesFor(trace_, launch)) {
      Trial trial = tryCandidate(candidate, waves);
      if (!best || trial.sound.size() > best->sound.size()) {
        best = std::move(trial);
      }
      if (best->unfit == 0 && !best->sound.empty()) {
        break;
      }
    }
    return best;
  }

  KernelTiming& merge(const Trial& trial) {
    const auto [entry, is_new] = kernel_of_function_.try_emplace(trial.candidate.function, timing_.kernels.size());
    if (is_new) {
      timing_.kernels.push_back({trial.candidate.name(), programs_[trial.candidate.function]});
    }
    KernelTiming& kernel = timing_.kernels[entry->second];
    kernel.times.resize(kernel.program->lines().size());
    for (std::size_t line = 0; line < trial.times.size(); ++line) {
      for (const auto figure : {&LineTimes::hits, &LineTimes::taken, &LineTimes::gap, &LineTimes::latency,
                                &LineTimes::stall, &LineTimes::idle, &LineTimes::time}) {
        kernel.times[line].*figure += trial.times[line].*figure;
      }
    }
    for (const TimedWave& timed : trial.sound) {
      kernel.waves.push_back(timed);
      kernel.wave_cycles += timed.cycles();
    }
    return kernel;
  }

  void refuse(const Trial& trial) {
    const std::uint64_t waves = trial.unfit + trial.sound.size();
    timing_.unsound += waves;
    refused_ += waves;
    if (waves > 0 && timing_.warnings.size() < kMostRefusals) {
      timing_.warnings.push_back(fmt::format("the code of {} is refused, since {} of {} fit it: {}",
                                             trial.candidate.name(), formatCount(trial.sound.size()),
                                             countOf(waves, "wave"), trial.first_fault));
    }
  }

  void noteMissingCode(const Launch& launch, std::uint64_t waves) {
    if (waves > 0 && timing_.without_code == 0) {
      first_missing_ =
          launch.entry_address != 0 ? fmt::format("no kernel starts at the entry point {:#x}", launch.entry_address)
          : launch.api_hash != 0    ? fmt::format("there is none for a stage of pipeline {:016x}", launch.api_hash)
                                    : "the trace does not say which shader they ran";
    }
    timing_.without_code += waves;
  }

  Timing& timing_;
  const ThreadTrace& trace_;
  std::map<const code::Function*, std::shared_ptr<Program>> programs_;
  std::map<const code::Function*, std::size_t> kernel_of_function_;
  std::uint64_t refused_ = 0;
  std::string first_missing_;
};

}  // namespace

std::int64_t KernelTiming::hits() const {
  return std::accumulate(times.begin(), times.end(), std::int64_t{0},
                         [](std::int64_t sum, const LineTimes& line) { return sum + line.hits; });
}

std::optional<std::pair<std::size_t, std::size_t>> Timing::findWave(
    const std::function<bool(const sqtt::Wave&)>& matches) const {
  for (std::size_t kernel = 0; kernel < kernels.size(); ++kernel) {
    for (std::size_t wave = 0; wave < kernels[kernel].waves.size(); ++wave) {
      if (matches(kernels[kernel].waves[wave].wave())) {
        return std::pair(kernel, wave);
      }
    }
  }
  return std::nullopt;
}

Timing timeInstructions(const std::shared_ptr<const ThreadTrace>& trace,
                        const std::function<bool(const sqtt::Wave&)>& counts) {
  Timing timing{trace};
  std::map<Launch, std::vector<TimedWave>> launches;
  for (const trace::Engine& engine : trace->engines) {
    for (const sqtt::WaveSteps& traced : engine.stream.wave_steps) {
      if (const TimedWave timed{&engine, &traced}; counts(timed.wave())) {
        launches[launchOf(*trace, engine, timed.wave())].push_back(timed);
      }
    }
    if (trace->code.empty()) {
      timing.without_code +=
          std::count_if(engine.stream.traced_waves.begin(), engine.stream.traced_waves.end(),
                        [&](const sqtt::TracedWave& each) { return counts(engine.stream.waves[each.wave]); });
    }
  }
  if (!trace->code.empty()) {
    Timer timer(timing);
    for (const auto& [launch, waves] : launches) {
      timer.add(launch, waves);
    }
    timer.finish();
  }
  if (timing.kernels.empty()) {
    timing.absence = timing.warnings.empty() ? whyNoWaves(*trace) : timing.warnings.front();
  }
  return timing;
}

std::vector<std::uint32_t> largestOf(std::span<const std::int64_t> figures, std::size_t count) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t index = 0; index < figures.size(); ++index) {
    if (figures[index] > 0) {
      order.push_back(index);
    }
  }
  std::stable_sort(order.begin(), order.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return figures[a] > figures[b]; });
  order.resize(std::min(order.size(), count));
  return order;
}

}  // namespace rollscope::isa
