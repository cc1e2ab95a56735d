#include "core/analysis/instructions/bound.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

namespace rollscope::isa {
namespace {

enum Spent : std::uint8_t { kOnMemory, kOnLds, kOnBarriers, kOnAlu, kOnLaunch, kOnOther, kWaysToSpend };

struct SpentWords {
  std::string_view id, subject;
};
constexpr std::array<SpentWords, kWaysToSpend> kSpentWords{{{"memory", "Memory waits"},
                                                            {"lds", "Waits for LDS"},
                                                            {"barrier", "Barriers"},
                                                            {"alu", "ALU instructions"},
                                                            {"launch", "The starts and ends of waves"},
                                                            {"other", "Sleeps, no-ops and messages"}}};

// Above this, other waves hide whatever a wave waits for.
constexpr double kBusyAlu = 0.7;

using LineCycles = std::vector<std::int64_t>;

std::int64_t sumOf(const LineCycles& cycles) { return std::accumulate(cycles.begin(), cycles.end(), std::int64_t{0}); }

Spent spentAt(const KernelTiming& kernel, std::uint32_t line) {
  const std::vector<Line>& lines = kernel.program->lines();
  const std::vector<std::uint32_t>& awaited = kernel.waits_for[line];
  switch (lines[line].type()) {
    case code::Class::kWait:
      return !awaited.empty() &&
                     std::all_of(awaited.begin(), awaited.end(),
                                 [&](std::uint32_t each) { return lines[each].type() == code::Class::kLds; })
                 ? kOnLds
                 : kOnMemory;
    case code::Class::kVectorMemory:
    case code::Class::kScalarMemory:
      return kOnMemory;
    case code::Class::kLds:
      return kOnLds;
    case code::Class::kBarrier:
      return kOnBarriers;
    case code::Class::kEnd:
      return kOnLaunch;
    case code::Class::kControl:
    case code::Class::kMessage:
      return kOnOther;
    default:
      return kOnAlu;
  }
}

std::array<LineCycles, kWaysToSpend> spending(const KernelTiming& kernel) {
  std::array<LineCycles, kWaysToSpend> spent;
  spent.fill(LineCycles(kernel.times.size()));
  std::int64_t before_first = 0;
  for (const TimedWave& timed : kernel.waves) {
    before_first += timed.traced->steps.empty() ? 0 : WaveClock(timed, false).startOf(timed.traced->steps.front());
  }
  for (std::uint32_t line = 0; line < kernel.times.size(); ++line) {
    const LineTimes& times = kernel.times[line];
    const std::int64_t launch = std::clamp<std::int64_t>(before_first, 0, times.time);
    before_first -= launch;
    const std::int64_t own = times.time - launch;
    // A memory instruction waits for its unit only once it is ready; before that, for its operands.
    const Spent way = spentAt(kernel, line);
    const bool issues_memory =
        (way == kOnMemory || way == kOnLds) && kernel.program->lines()[line].type() != code::Class::kWait;
    const std::int64_t waited = issues_memory ? std::min(own, times.stall) : own;
    spent[kOnLaunch][line] += launch;
    spent[way][line] += waited;
    spent[kOnAlu][line] += own - waited;
  }
  return spent;
}

struct SimdUse {
  double alu_share = 0;       // of the time in which any of the kernel's waves ran
  double waves_at_once = 0;   // likewise
  double waves_an_event = 0;  // on one SIMD
};

SimdUse simdUse(const KernelTiming& kernel) {
  std::map<std::pair<const trace::Engine*, unsigned>, std::vector<std::pair<std::uint64_t, std::uint64_t>>> lives;
  std::set<std::tuple<const trace::Engine*, unsigned, std::uint32_t>> events;
  for (const TimedWave& timed : kernel.waves) {
    const sqtt::Wave& wave = timed.wave();
    lives[{timed.engine, +wave.simd}].emplace_back(wave.start_cycles, wave.end_cycles);
    events.emplace(timed.engine, +wave.simd, wave.event);
  }
  double occupied = 0;
  for (auto& [simd, spans] : lives) {
    std::sort(spans.begin(), spans.end());
    std::uint64_t reached = 0;
    for (const auto& [start, end] : spans) {
      occupied += static_cast<double>(std::max(end, reached) - std::max(start, reached));
      reached = std::max(end, reached);
    }
  }
  double alu = 0;
  for (std::size_t line = 0; line < kernel.times.size(); ++line) {
    if (kernel.program->lines()[line].type() == code::Class::kVectorAlu) {
      alu += static_cast<double>(kernel.times[line].latency - kernel.times[line].stall);
    }
  }
  occupied = std::max(occupied, 1.0);
  return {std::min(alu / occupied, 1.0), static_cast<double>(kernel.wave_cycles) / occupied,
          static_cast<double>(kernel.waves.size()) / static_cast<double>(events.size())};
}

// The shortest loop that holds over half of the cycles, if there is one.
std::string loopWords(const KernelTiming& kernel, const LineCycles& cycles) {
  const std::vector<Line>& lines = kernel.program->lines();
  LineCycles before(cycles.size() + 1);
  std::partial_sum(cycles.begin(), cycles.end(), before.begin() + 1);
  std::uint32_t last = kNoLine;
  for (std::uint32_t line = 0; line < lines.size(); ++line) {
    const std::uint32_t first = lines[line].target;
    if (first <= line && kernel.times[line].taken > 0 && 2 * (before[line + 1] - before[first]) > before.back() &&
        (last == kNoLine || line - first < last - lines[last].target)) {
      last = line;
    }
  }
  return last == kNoLine
             ? ""
             : fmt::format("in the loop from {:#x} to {:#x} ({} a wave), ", lines[last].targetAddress(),
                           lines[last].address, countOf(nearestWhole(kernel.perWave(kernel.times[last].hits)), "turn"));
}

std::string whereWords(const KernelTiming& kernel, const LineCycles& cycles) {
  std::vector<std::uint32_t> top = largestOf(cycles, 3);
  std::erase_if(top,
                [&, most = top.empty() ? 0 : cycles[top[0]]](std::uint32_t line) { return cycles[line] * 10 < most; });
  std::string words = top.empty() ? "" : ", " + loopWords(kernel, cycles) + "most at ";
  for (std::size_t index = 0; index < top.size(); ++index) {
    words += fmt::format("{}{:#x}",
                         index == 0               ? ""
                         : index + 1 < top.size() ? ", "
                                                  : " and ",
                         kernel.program->lines()[top[index]].address);
  }
  return words;
}

}  // namespace

Bound findBound(const KernelTiming& kernel) {
  const auto spent = spending(kernel);
  const SimdUse use = simdUse(kernel);
  if (use.alu_share >= kBusyAlu) {
    return {"alu", fmt::format("The vector ALU bounds it: it is busy for {} of the time that its waves run{}.",
                               formatShare(use.alu_share, 1), whereWords(kernel, spent[kOnAlu]))};
  }
  const auto* const most = std::max_element(
      spent.begin(), spent.end(), [](const LineCycles& a, const LineCycles& b) { return sumOf(a) < sumOf(b); });
  const auto way = static_cast<Spent>(most - spent.begin());
  const auto& [id, subject] = kSpentWords[way];
  const std::string evidence =
      fmt::format("{} of its waves' time{}",
                  formatShare(static_cast<double>(sumOf(*most)), static_cast<double>(kernel.wave_cycles)),
                  whereWords(kernel, *most));

  // Other stages share the SIMD with a draw's waves, so only a kernel's own tell how full it is.
  const std::string& stage = kernel.program->entry().hardware_stage;
  const double few = kernel.program->generation() == sqtt::Generation::kGfx9 ? 2 : 4;
  if ((way != kOnMemory && way != kOnLds) || use.waves_at_once > few || (!stage.empty() && stage != "cs")) {
    return {id, fmt::format("{} bound it: they take {}.", subject, evidence)};
  }
  // Where many more waves pass through a SIMD than it holds at once, something keeps them out.
  if (use.waves_an_event >= 3 * std::max(use.waves_at_once, 1.0)) {
    return {
        "occupancy",
        fmt::format(
            "Occupancy bounds it: a SIMD holds {:.1f} of its waves at once, too few to hide the waits that take {}.",
            use.waves_at_once, evidence)};
  }
  return {id,
          fmt::format(
              "{} bound it: they take {}; the dispatch is too small to hide them, with {:.1f} waves on a SIMD at once.",
              subject, evidence, use.waves_at_once)};
}

}  // namespace rollscope::isa
