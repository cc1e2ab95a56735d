#include "core/output/key_figures.h"

#include <fmt/format.h>

#include <utility>

#include "core/model/terms.h"

namespace rollscope {
namespace {

using TimeWriter = std::function<std::string(Ticks)>;

std::string shareText(auto part, auto whole) {
  return formatShare(static_cast<double>(part), static_cast<double>(whole));
}

std::vector<KeyFigure> rollFigures(const Report& report, const std::string& basis, const TimeWriter& time) {
  const std::uint64_t draws = report.counts.draws.value_or(0);
  const std::uint64_t rolls = report.counts.rolls.value_or(0);
  const std::uint64_t redundant = report.counts.redundant_rolls.value_or(0);
  const std::size_t frames = report.frames.size();
  const auto per_frame = [&](std::uint64_t count) {
    return frames > 1 ? formatCount((count + frames / 2) / frames) + " a frame · " + basis : basis;
  };
  std::vector<KeyFigure> figures = {{"Draws", formatCount(draws), per_frame(draws)},
                                    {"Context rolls", formatCount(rolls), per_frame(rolls), terms::kRoll},
                                    {"Draws per context", fmt::format("{:.1f}", report.drawsPerContext().value_or(0)),
                                     "more is better", terms::kContext},
                                    {"Redundant rolls", formatCount(redundant),
                                     shareText(redundant, rolls) + " of rolls · " + basis, terms::kRedundantRoll}};
  if (!report.starvation || frames == 0) {
    figures.push_back({"Time lost", "unknown", "no verdict", terms::kTimeLost});
    return figures;
  }
  const Starvation& starvation = *report.starvation;
  const auto add_loss = [&](const char* name, const RunTotals& run, const char* help) {
    figures.push_back({name, time({run.lost_cycles, starvation.clock}),
                       fmt::format("{} of {} · modelled", shareText(run.lost_cycles, run.total_cycles),
                                   time({run.total_cycles, starvation.clock})),
                       help});
  };
  if (starvation.light == starvation.heavy) {
    add_loss("Time lost", starvation.light, terms::kTimeLost);
  } else {
    add_loss("Lost if light", starvation.light, terms::kLightRun);
    add_loss("Lost if heavy", starvation.heavy, terms::kHeavyRun);
  }
  return figures;
}

std::vector<KeyFigure> workFigures(const Report& report, const std::string& basis, const TimeWriter& time) {
  const Counts& counts = report.counts;
  std::vector<KeyFigure> figures;
  for (const auto& [name, count] :
       {std::pair("Submits", counts.submits), std::pair("Dispatches", counts.dispatches),
        std::pair("Draws", counts.draws), std::pair("Barriers", counts.barriers), std::pair("Waves", counts.waves)}) {
    if (count) {
      figures.push_back({name, formatCount(*count), basis});
    }
  }
  std::int64_t measured_ns = 0;
  for (const FrameSummary& frame : report.frames) {
    measured_ns += frame.measured_ns;
  }
  if (measured_ns > 0) {
    figures.push_back({"GPU span", time({measured_ns}), "measured, with gaps",
                       "From the first start to the last end on the GPU, summed over the frames."});
  }
  if (counts.draws > 0U) {
    figures.push_back({"Context rolls", "unknown", "not in this capture", terms::kRoll});
  }
  return figures;
}

}  // namespace

std::vector<KeyFigure> keyFigures(const Capture& capture, const Report& report, const TimeWriter& time) {
  const bool has_rolls = report.counts.rolls && report.counts.draws > 0U;
  return (has_rolls ? rollFigures : workFigures)(report, std::string(basisName(capture.countBasis())), time);
}

}  // namespace rollscope
