#include "core/analysis/kernels/proved_races.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/analysis/kernels/shader_source.h"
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
  constexpr std::array kSpaceNames{"buffer", "texel_buffer", "image", "shared", "device_address"};
  const auto space = std::min(static_cast<std::size_t>(races.use.space), kSpaceNames.size() - 1);
  const auto if_bound = [&](const char* key, std::uint32_t value) {
    return spirv::hasDescriptor(races.use) ? jsonNumber(key, value) : Fact{key};
  };
  Fact::List ranges;
  for (const hazards::Conflict& conflict : races.region.conflicts) {
    ranges.push_back(conflictFact(races, conflict));
  }
  return {"", "",
          Fact::Group{if_bound("set", races.use.set),
                      if_bound("binding", races.use.binding),
                      if_bound("element", races.use.element),
                      {"name", "", validUtf8(races.use.name)},
                      {"buffer", "", races.buffer},
                      jsonNumber("words_between_workgroups", races.wordsBetweenGroups()),
                      jsonNumber("words_within_workgroups", races.wordsWithinGroups()),
                      {"ranges", "", std::move(ranges)},
                      {"ranges_complete", "", races.listsEveryConflict()},
                      {"memory", "", std::string(kSpaceNames[space])}}};
}

// Races between workgroups are the graver kind, so the others are spelled out only in their absence.
std::string examplesFrom(const BufferRaces& races) {
  std::string text;
  std::string last;  // several ranges may lie in one element
  std::size_t count = 0;
  for (const hazards::Conflict& conflict : races.region.conflicts) {
    if (count > kMostRangesInWords || (!isBetweenGroups(conflict) && races.wordsBetweenGroups() != 0)) {
      continue;
    }
    const std::string example = races.describe(conflict);
    if (std::exchange(last, example) != example && ++count <= kMostRangesInWords) {
      text += (text.empty() ? "" : "; ") + example;
    }
  }
  if (text.empty()) {
    return fmt::format(" Some are in {}.", races.description);
  }
  return fmt::format(" In {}, {}{}.", races.description, text, count > kMostRangesInWords ? "; and more" : "");
}

bool isShared(const BufferRaces& races) { return races.use.space == spirv::Space::kShared; }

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
    if (std::any_of(buffers.begin(), buffers.end(), [&](const BufferRaces& races) {
          return !isShared(races) && races.words(static_cast<RaceKind>(kind)) != 0;
        })) {
      remedy += (remedy.empty() ? "" : " ") + std::string(kRemedies[kind]);
    }
  }
  if (std::any_of(buffers.begin(), buffers.end(),
                  [](const BufferRaces& races) { return races.use.space == spirv::Space::kImage; })) {
    remedy += " For an image, the fence is memoryBarrierImage() (textureBarrier() in WGSL).";
  }
  if (std::any_of(buffers.begin(), buffers.end(), isShared)) {
    remedy += remedy.empty() ? "" : " ";
    remedy +=
        "In shared memory, put barrier() (workgroupBarrier() in WGSL) between a write and another invocation's access, "
        "also where a loop comes round, or use atomics.";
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
  if (pipeline.dispatches == 1) {
    pipeline.shader = view.shader();
  }
  for (const BufferRaces& buffer : races) {
    for (const hazards::RacingPair& pair : buffer.region.pairs) {
      if (!buffer.may_be_handed_over && !pair.sites.empty() && pair.sites.size() <= 2 &&
          pipeline.pairs.size() < 2 * kMostIncidents) {
        pipeline.pairs.try_emplace({pair.sites.front().word, pair.sites.back().word}, pair);
      }
    }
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

void ProvedRaces::addSites(const Capture& capture, const PipelineRaces& races, Finding& finding) {
  if (races.pairs.empty()) {
    return;
  }
  const ShaderSource source(capture, races.shader);
  std::size_t incident = 0;
  std::size_t of_one_value = 0;
  for (const auto& [words, pair] : races.pairs) {
    for (const hazards::Site& site : pair.sites) {
      finding.sites.push_back(source.siteOf(site, incident));
    }
    ++incident;
    of_one_value += source.storeOneValue(pair) ? 1 : 0;
  }
  if (of_one_value != 0) {
    finding.message += fmt::format(" {} writes store the same value, which is still a race.",
                                   of_one_value == incident ? "The" : "Some of the");
  }
  finding.details.push_back({"same_value", "", of_one_value == incident});
  adviseOnDebugInfo(finding);
}

std::vector<Finding> ProvedRaces::findings(const Capture& capture) const {
  std::vector<Finding> found;
  found.reserve(pipelines_.size());
  for (const auto& [pipeline, races] : pipelines_) {
    addSites(capture, races, found.emplace_back(findingFor(capture.names.pipelineName(pipeline), races)));
  }
  return found;
}

}  // namespace rollscope::races
