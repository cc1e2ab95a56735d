#include "ui/panes/waves/wave_text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/waves/event_waves.h"
#include "core/analysis/waves/trace_facts.h"
#include "ui/document/event_text.h"

namespace rollscope::ui {
namespace {

using trace::Grouping;

void addInstructionMix(RichText& text, const auto& counts) {
  const double all = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (std::size_t category = 0; category < counts.size(); ++category) {
    if (counts[category] != 0) {
      text.row(trace::categoryWords(category), countText(counts[category]) + " (" +
                                                   toQString(formatShare(static_cast<double>(counts[category]), all)) +
                                                   ")");
    }
  }
}

void addInstructions(const trace::Engine& engine, std::uint32_t wave, RichText& text) {
  const auto& traced = engine.stream.traced_waves;
  const auto found = std::partition_point(traced.begin(), traced.end(),
                                          [&](const sqtt::TracedWave& each) { return each.wave < wave; });
  if (found == traced.end() || found->wave != wave) {
    return;
  }
  addInstructionMix(text.heading("Instructions (measured)"), found->instructions);
}

}  // namespace

QString groupName(const trace::WaveIndex& index, Grouping grouping, std::size_t group) {
  switch (grouping) {
    case Grouping::kStage:
      return toQString(sqtt::stageName(static_cast<sqtt::Stage>(group)));
    case Grouping::kEvent:
      return group == trace::kNoGroup ? "No event"
                                      : QString("Events %1, %2, …").arg(group - 1).arg(group + trace::kEventGroups - 2);
    case Grouping::kEngine:
      return QString("Engine %1").arg(index.shaderEngines()[group]);
    case Grouping::kContext:
      return group == trace::kNoGroup ? "Context 0 or none" : QString("Context %1").arg(group);
    default:
      return QString("Engine %1, %2")
          .arg(index.units()[group].shader_engine)
          .arg(unitName(index.trace(), index.units()[group].cu));
  }
}

QColor groupColor(Grouping grouping, std::size_t group) {
  if (grouping == Grouping::kContext) {
    return theme().context(group);
  }
  if (grouping == Grouping::kEvent) {
    return group == trace::kNoGroup ? theme().neutral : theme().category(group - 1);
  }
  if (grouping == Grouping::kStage) {
    // Compute work alone is the commonest trace, and takes the first colour.
    constexpr std::array<int, sqtt::kStageCount> kCategories = {2, 1, 3, 5, -1, 4, 0};
    return kCategories[group] < 0 ? theme().neutral : theme().category(kCategories[group]);
  }
  return grouping == Grouping::kUnit ? mix(theme().surface, theme().muted, 0.7) : theme().category(group);
}

QString unitName(const ThreadTrace& trace, std::uint8_t cu) {
  if (trace.engines.front().stream.generation == sqtt::Generation::kGfx9) {
    return cu < 128 ? QString("CU %1").arg(cu) : QString("CU 1.%1").arg(cu - 128);
  }
  return QString("WGP %1.%2").arg(cu / 128).arg(cu % 128);
}

RichText eventWavesText(const Capture& capture, EventIndex event, timeline::TimeUnit unit) {
  RichText text;
  const trace::EventWaves sums = capture.trace
                                     ? trace::wavesOfEvent(*capture.trace, event, capture.locate(event).block->frame)
                                     : trace::EventWaves();
  if (sums.waves == 0) {
    return text;
  }
  text.heading("Waves (measured)").row("On the traced engines", countText(sums.waves));
  text.row("Mean time",
           sums.mean_cycles ? durationText({std::llround(*sums.mean_cycles), capture.trace->clock}, unit) : "unknown");
  text.row("Running, on average", toQString(timeline::groupDigits(sums.mean_running, 1)));
  text.row("Occupancy", sums.wave_slots > 0
                            ? toQString(formatShare(sums.mean_running, static_cast<double>(sums.wave_slots))) + " of " +
                                  countText(sums.wave_slots, "slot")
                            : "unknown");
  if (sums.traced_waves == 0) {
    return text.row("Instructions", "unknown: none of its waves had them traced");
  }
  addInstructionMix(text.heading("Instructions of " + countText(sums.traced_waves, "traced wave") + " (measured)"),
                    sums.instructions);
  return text;
}

RichText waveSummary(const Capture& capture, trace::WaveRef which, const timeline::TimeFormat& format) {
  const trace::Engine& engine = capture.trace->engines[which.engine];
  const sqtt::Wave& wave = engine.stream.waves[which.index];
  const timeline::TimeRange range = engine.rangeOf(wave);
  RichText text;
  text.title(wave.has_start
                 ? toQString(sqtt::stageName(sqtt::originOf(engine.stream.generation, wave.source).stage)) + " wave"
                 : "Wave");
  if (wave.event != sqtt::kNoEvent) {
    text.row("Event", eventTitle(capture, wave.event), eventLink(wave.event));
  }
  text.row("Unit", QString("Engine %1, %2").arg(engine.shader_engine).arg(unitName(*capture.trace, wave.cu)));
  text.row("Slot", QString("SIMD %1, slot %2").arg(wave.simd).arg(wave.slot));
  text.row("Live lanes", wave.lanes != 0 ? countText(wave.lanes) : "unknown");
  text.heading("Timing (measured)");
  text.row("Start", wave.has_start ? toQString(format.position(range.begin - engine.frame_extent.begin, 1))
                                   : "before the trace");
  text.row("Duration",
           (wave.has_start && wave.has_end ? "" : "unknown; shown as ") + toQString(format.duration(range.length())));
  if (wave.has_start && wave.has_end) {
    text.row("Engine cycles", countText(wave.end_cycles - wave.start_cycles));
  }
  addInstructions(engine, which.index, text);
  return text;
}

}  // namespace rollscope::ui
