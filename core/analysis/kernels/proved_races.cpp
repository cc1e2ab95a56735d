#include "core/analysis/kernels/proved_races.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/safe_text.h"

namespace rollscope::races {
namespace {

using hazards::RaceKind;

constexpr std::size_t kMostRangesInWords = 3;

Fact jsonNumber(std::string key, std::uint64_t value) { return {std::move(key), "", static_cast<std::int64_t>(value)}; }

Fact conflictFact(const BufferRaces& races, const hazards::Conflict& conflict) {
  constexpr std::array<const char*, hazards::kRaceKinds> kKindNames{"between_workgroups", "within_workgroup",
                                                                    "across_weak_barrier"};
  Fact::List groups{jsonNumber("", conflict.first_group)};
  if (isBetweenGroups(conflict)) {
    groups.push_back(jsonNumber("", conflict.second_group));
  }
  return {"", "",
          Fact::Group{{"kind", "", std::string(kKindNames[static_cast<std::size_t>(conflict.kind)])},
                      jsonNumber("offset_bytes", races.region.range.offset_bytes + conflict.offset_bytes),
                      jsonNumber("size_bytes", conflict.size_bytes),
                      {"workgroups", "", std::move(groups)}}};
}

Fact bindingFact(const BufferRaces& races) {
  Fact::List ranges;
  for (const hazards::Conflict& conflict : races.region.conflicts) {
    ranges.push_back(conflictFact(races, conflict));
  }
  return {"", "",
          Fact::Group{jsonNumber("set", races.use.set),
                      jsonNumber("binding", races.use.binding),
                      jsonNumber("element", races.use.element),
                      {"name", "", validUtf8(races.use.name)},
                      {"buffer", "", races.buffer},
                      jsonNumber("words_between_workgroups", races.wordsBetweenGroups()),
                      jsonNumber("words_within_workgroups", races.wordsWithinGroups()),
                      {"ranges", "", std::move(ranges)},
                      {"ranges_complete", "", races.listsEveryConflict()}}};
}

// Races between workgroups are the graver kind, so the others are spelled out only in their absence.
std::string examplesFrom(const BufferRaces& races) {
  std::string text;
  std::size_t count = 0;
  for (const hazards::Conflict& conflict : races.region.conflicts) {
    if ((isBetweenGroups(conflict) || races.wordsBetweenGroups() == 0) && ++count <= kMostRangesInWords) {
      text += (text.empty() ? "" : "; ") + races.describe(conflict);
    }
  }
  if (text.empty()) {
    return fmt::format(" Some are in {}.", races.description);
  }
  return fmt::format(" In {}, {}{}.", races.description, text, count > kMostRangesInWords ? "; and more" : "");
}

std::string remedyFor(const std::vector<BufferRaces>& buffers) {
  constexpr std::array<const char*, hazards::kRaceKinds> kRemedies{
      "Nothing orders the workgroups of one dispatch, not even barrier() or `coherent`. Read from one buffer and write "
      "to another, with a dispatch and a pipeline barrier for each dependent step; or give each workgroup a tile with "
      "a halo in shared memory; or use atomics where several update one word.",
      "Within a workgroup, put memoryBarrierBuffer() and barrier() (storageBarrier() in WGSL) between a write and "
      "another invocation's access.",
      "A lone barrier() (workgroupBarrier() in WGSL) publishes only shared memory: add memoryBarrierBuffer() before it "
      "(use storageBarrier() in WGSL)."};
  std::string remedy;
  for (std::size_t kind = 0; kind < kRemedies.size(); ++kind) {
    if (std::any_of(buffers.begin(), buffers.end(),
                    [&](const BufferRaces& races) { return races.words(static_cast<RaceKind>(kind)) != 0; })) {
      remedy += (remedy.empty() ? "" : " ") + std::string(kRemedies[kind]);
    }
  }
  return remedy;
}

}  // namespace

void ProvedRaces::add(const DispatchView& view, const std::vector<BufferRaces>& races) {
  const auto [between, within] = provedWords(races);
  if (between + within == 0) {
    return;
  }
  PipelineRaces& pipeline = pipelines_[view.pipeline];
  pipeline.fewest_words_between =
      pipeline.dispatches++ == 0 ? between : std::min(pipeline.fewest_words_between, between);
  if (pipeline.events.size() < kMaxFindingEvents) {
    pipeline.events.push_back(view.event);
  }
  if (std::pair(between, within) > std::pair(pipeline.words_between, pipeline.words_within)) {
    pipeline.event = view.event;
    pipeline.words_between = between;
    pipeline.words_within = within;
    pipeline.buffers = races;
    std::erase_if(pipeline.buffers, [](const BufferRaces& buffer) { return buffer.may_be_handed_over; });
  }
}

Finding ProvedRaces::findingFor(const std::string& pipeline, const PipelineRaces& races) {
  const auto words = [](std::uint64_t count) { return countOf(count, "word"); };
  std::string amounts;
  if (races.words_between != 0) {
    amounts =
        fmt::format("workgroups race on {}{}{}", races.fewest_words_between == races.words_between ? "" : "up to ",
                    words(races.words_between), races.dispatches > 1 ? " a dispatch" : "");
  }
  if (races.words_within != 0) {
    amounts += fmt::format("{}invocations within a workgroup race on {}{}", amounts.empty() ? "" : ", and ",
                           words(races.words_within), amounts.empty() ? "" : " more");
  }
  std::string message =
      fmt::format("In {} of {}, {}. Dispatch {} shows it.", countOf(races.dispatches, "dispatch", "dispatches"),
                  pipeline, amounts, races.event);
  Fact::List bindings;
  for (const BufferRaces& buffer : races.buffers) {
    message += bindings.size() < kMostRangesInWords ? examplesFrom(buffer) : "";
    bindings.push_back(bindingFact(buffer));
  }
  return {
      .rule = &kWorkgroupRace,
      .subjects = {pipeline},
      .basis = Basis::kMeasured,
      .title = races.words_between != 0 ? "Race between workgroups" : "Race within a workgroup",
      .message = std::move(message),
      .remedy = remedyFor(races.buffers),
      .events = races.events,
      .details = {jsonNumber("count", races.dispatches),
                  {"pipeline", "", pipeline},
                  jsonNumber("dispatch", races.event),
                  jsonNumber("words_between_workgroups", races.words_between),
                  jsonNumber("words_within_workgroups", races.words_within),
                  {"bindings", "", std::move(bindings)}},
  };
}

std::vector<Finding> ProvedRaces::findings(const Names& names) const {
  std::vector<Finding> found;
  found.reserve(pipelines_.size());
  for (const auto& [pipeline, races] : pipelines_) {
    found.push_back(findingFor(names.pipelineName(pipeline), races));
  }
  return found;
}

}  // namespace rollscope::races
