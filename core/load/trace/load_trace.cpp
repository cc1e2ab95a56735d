#include "core/load/trace/load_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/safe_text.h"
#include "core/load/trace/attribution.h"
#include "core/load/trace/blocks.h"
#include "core/load/trace/system_facts.h"
#include "core/load/trace/traced_code.h"

namespace rollscope::trace {
namespace {

constexpr double kDecodingShare = 0.8;  // of the time to load; the rest goes to the frames
constexpr const char* kCancelled = "loading was cancelled";

Family familyOf(const TracedRun& traced) {
  const bool later_half = traced.profile.device && traced.profile.device->ip_minor >= 3;
  switch (traced.engines.front().stream.generation) {
    case sqtt::Generation::kGfx10:
      return later_half ? Family::kGfx10_3 : Family::kGfx10;
    case sqtt::Generation::kGfx11:
      return later_half ? Family::kGfx11_5 : Family::kGfx11;
    case sqtt::Generation::kGfx12:
      return Family::kGfx12;
    case sqtt::Generation::kGfx8:
      return Family::kGfx8;
    default:
      return Family::kGfx9;
  }
}

void describeGpu(const TracedRun& traced, const TraceOptions& options, LoadedTrace& loaded) {
  const Family family = familyOf(traced);
  const std::string stated = traced.profile.device ? traced.profile.device->name : "";
  const Gpu* const named = options.gpu != nullptr ? options.gpu : findGpu(stated).value_or(nullptr);
  const bool fits = named != nullptr && named->family == family;
  if (options.gpu != nullptr && !fits) {
    loaded.notes.push_back({false, fmt::format("the trace is of a {} GPU, so --gpu {} is ignored", familyName(family),
                                               options.gpu->name)});
  }
  loaded.gpu = fits ? named : &typicalGpu(family);
  loaded.info.gpu = fits ? named->name : familyName(family);
  // Some writers give every GPU one name.
  loaded.info.device = named != nullptr && !fits ? "" : validUtf8(stated);
  loaded.info.timing = rscap::Timing::kFull;
}

// One clock serves the whole capture.
void chooseClock(const TracedRun& traced, std::optional<double> measured_hz, ThreadTrace& trace, LoadedTrace& loaded) {
  trace.clock_measured = measured_hz.has_value();
  if (measured_hz) {
    trace.clock.hz = std::llround(*measured_hz);
    return;
  }
  const std::uint64_t stated_hz = traced.profile.device ? traced.profile.device->shader_clock_hz : 0;
  const bool likely = stated_hz >= 10'000'000 && stated_hz <= 10'000'000'000;
  trace.clock.hz = likely ? static_cast<std::int64_t>(stated_hz) : loaded.gpu->clockHz();
  loaded.info.distortion = fmt::format(
      "The trace has too few readings of the reference clock: cycles are measured, but times take the {} shader clock "
      "of {} MHz.",
      likely ? "file's" : "assumed", trace.clock.hz / 1'000'000);
}

std::int64_t lastActivity(const TracedRun& traced, const Frame& frame) {
  std::int64_t last = frame.extent.begin;
  for (const Command& command : frame.log.commands) {
    last = std::max(last, command.work.end);
  }
  for (const ContextHistory::Context& context : frame.history.contexts) {
    last = std::max(last, context.span.retire);
  }
  for (const Engine& engine : traced.engines) {
    last = std::max(last, engine.stream.waves.empty() ? 0 : engine.clock.timeOf(engine.stream.last_wave_cycles));
  }
  return last;
}

// Returns the time at which the frame ends.
std::int64_t addFrame(TracedRun& traced, ReferenceClock& reference, Frame frame, ThreadTrace& trace,
                      rscap::TableBuilder& tables, KnownPipelines& pipelines, LoadedTrace& loaded) {
  reference.align(traced, trace.clock, frame.extent.begin);
  frame.log = readCommands(referenceEngine(traced), traced.profile, tables, pipelines);
  attributeWaves(traced, frame.log, frame.first_event, trace);
  frame.history = findContexts(traced, frame.log, frame.first_event, trace.checks);
  frame.extent.end = lastActivity(traced, frame);
  frame.submits = findSubmits(traced.profile, reference, frame, tables);
  for (Block& block : makeBlocks(frame, tables)) {
    loaded.blocks.push_back(std::move(block));
  }
  trace.banks_used = std::max(trace.banks_used, frame.history.banks_used);
  trace.events.insert(trace.events.end(), frame.log.commands.begin(), frame.log.commands.end());
  addRunsCode(traced, frame.number, trace.code);
  for (Engine& engine : traced.engines) {
    markLosses(engine.stream);
    engine.frame = frame.number;
    engine.frame_extent = frame.extent;
    engine.stream.tokens = {};
    trace.engines.push_back(std::move(engine));
  }
  return frame.extent.end;
}

}  // namespace

Result<LoadedTrace> loadTrace(std::span<const TraceFile> files, const TraceOptions& options,
                              rscap::TableBuilder& tables) {
  LoadedTrace loaded;
  const auto trace = std::make_shared<ThreadTrace>();
  std::vector<TraceFile> streams(files.begin(), files.end());
  trace->code = takeCodeFiles(streams, loaded.notes);
  auto decoded = decodeRuns(streams, !trace->code.empty(), loaded.notes,
                            [&](double part) { return options.on_progress(kDecodingShare * part); });
  if (!decoded || !options.on_progress(kDecodingShare)) {
    return fail(decoded ? Error{kCancelled} : decoded.error());
  }
  const std::uint32_t first_frame = options.frame.value_or(0);
  if (first_frame >= decoded->size()) {
    return fail(fmt::format("it holds no frame {}; frames count from 0, and it has {}", first_frame, decoded->size()));
  }
  const std::span runs = std::span(*decoded).subspan(first_frame, options.frame ? 1 : decoded->size());
  std::vector<ReferenceClock> references(runs.begin(), runs.end());
  std::optional<double> measured_hz;
  for (auto reference = references.begin(); reference != references.end() && !measured_hz; ++reference) {
    measured_hz = reference->shaderHz();
  }
  describeGpu(runs[0], options, loaded);
  chooseClock(runs[0], measured_hz, *trace, loaded);
  trace->system = systemFacts(runs[0].profile, runs[0].engines[0].stream.generation);
  KnownPipelines pipelines;
  for (std::uint32_t i = 0; i < runs.size(); ++i) {
    Frame frame{first_frame + i, trace->events.size(), trace->clock, familyOf(runs[i]), {trace->end, trace->end}};
    trace->end = addFrame(runs[i], references[i], std::move(frame), *trace, tables, pipelines, loaded);
    if (!options.on_progress(std::lerp(kDecodingShare, 1.0, (i + 1.0) / static_cast<double>(runs.size())))) {
      return fail(kCancelled);
    }
  }
  loaded.trace = trace;
  return loaded;
}

}  // namespace rollscope::trace
