#include "core/analysis/kernels/race_hints.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/kernels/shader_source.h"

namespace rollscope::races {
namespace {

// Another binding that reaches the memory which `written` stores to, at what may be another invocation's place.
std::optional<std::size_t> aliasOf(const DispatchView& view, const std::vector<spirv::BufferUse>& uses,
                                   std::size_t written) {
  if (uses[written].space != spirv::Space::kBuffer || (uses[written].uses & spirv::kWrite) == 0 ||
      uses[written].chosen_at_run_time) {
    return std::nullopt;
  }
  const MemoryRange range = memoryOf(view.commands, view.dispatch.ranges[written]);
  for (std::size_t other = 0; other < view.dispatch.ranges.size(); ++other) {
    const MemoryRange other_range = memoryOf(view.commands, view.dispatch.ranges[other]);
    if (other != written && range.overlaps(other_range) &&
        (range.begin != other_range.begin || uses[written].index_signature != uses[other].index_signature)) {
      return other;
    }
  }
  return std::nullopt;
}

bool wasFullyChecked(const DispatchView& view, std::size_t binding) {
  const auto hides_races = [](const hazards::Gap& gap) { return (gap.checks & hazards::kCheckRaces) != 0; };
  return view.check != nullptr && (view.checksRun() & hazards::kCheckRaces) != 0 && !view.check->too_many_barriers &&
         std::none_of(view.check->gaps.begin(), view.check->gaps.end(), hides_races) &&
         (view.hasTrait(spirv::kListsAllMemory) || !view.hasTrait(spirv::kOrdersBuffersInSubgroups)) &&
         !view.use(binding).uniform && view.dispatch.ranges[binding].size_bytes != 0;
}

std::uint32_t suspectsRun(const DispatchView& view, const ComparedIndices* compared) {
  if (compared == nullptr) {
    return view.check->sites_run;
  }
  std::uint32_t run = 0;
  const std::vector<std::uint32_t>& sites = view.shader().sites;
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const auto suspect = compared->suspect_bits.find(sites[index]);
    if (suspect != compared->suspect_bits.end() &&
        (valueAt(view.check->sites_executed, index / 32) >> index % 32 & 1) != 0) {
      run |= suspect->second;
    }
  }
  return run;
}

}  // namespace

const std::optional<ComparedIndices>& RaceHints::compare(const Capture& capture, const hazards::TracedShader& shader) {
  std::vector<std::uint64_t> constants;
  constants.reserve(shader.constants.size());
  for (const auto& [id, value] : shader.constants) {
    constants.push_back(std::uint64_t{id} << 32 | value);
  }
  const auto [entry, added] = compared_.try_emplace({shader.spirv_hash, shader.entry_point, std::move(constants)});
  if (added) {
    const ShaderSource source(capture, shader);
    if (const std::optional<spirv::Module>& module = source.module()) {
      if (const auto accesses = spirv::traceAccesses(*module, shader.entry_point)) {
        entry->second = compareIndices(*module, *accesses);
      }
    }
  }
  return entry->second;
}

bool RaceHints::add(const Capture& capture, const DispatchView& view, const std::vector<BufferRaces>& races) {
  const hazards::TracedShader& shader = view.shader();
  const ComparedIndices* compared = nullptr;  // older captures hold the comparison's outcome in place of SPIR-V
  if (shader.spirv_hash != 0 && !shader.summary.buffers.empty()) {
    const std::optional<ComparedIndices>& found = compare(capture, shader);
    if (!found || found->buffers.size() != shader.summary.buffers.size()) {
      return false;
    }
    compared = &*found;
  }
  const std::vector<spirv::BufferUse>& uses = compared != nullptr ? compared->buffers : shader.summary.buffers;
  PipelineHints* pipeline = nullptr;
  for (std::size_t binding = 0; binding < view.dispatch.ranges.size(); ++binding) {
    const auto seen = std::find_if(races.begin(), races.end(), [&](const BufferRaces& buffer) {
      return std::count(buffer.region.bindings.begin(), buffer.region.bindings.end(), binding) != 0;
    });
    const bool handed_over = seen != races.end() && seen->may_be_handed_over;
    const std::uint32_t sites = uses[binding].suspect_sites;
    const auto alias = aliasOf(view, uses, binding);
    if (sites == 0 && !alias && !handed_over) {
      continue;
    }
    pipeline = &pipelines_[view.pipeline];
    const auto [entry, added] = pipeline->hints.try_emplace(binding);
    Hint& hint = entry->second;
    if (added) {
      hint = {sites != 0 ? Cause::kIndices : Cause::kAliasing, describeBinding(view, binding), sites};
    }
    if (handed_over) {
      hint.cause = Cause::kHandOver;
    }
    hint.ran_checked |= view.check != nullptr;
    hint.proved |= seen != races.end() && !handed_over;
    hint.ran_unchecked |= handed_over || !wasFullyChecked(view, binding) || (alias && !wasFullyChecked(view, *alias));
    hint.sites_not_run &= view.check != nullptr ? ~suspectsRun(view, compared) : ~0U;
  }
  if (pipeline != nullptr && ++pipeline->dispatches <= kMaxFindingEvents) {
    pipeline->events.push_back(view.event);
  }
  return true;
}

std::string RaceHints::describe(const Hint& hint) {
  if (hint.cause == Cause::kHandOver) {
    return fmt::format(
        " Several invocations touched the same words of {}, but the shader may order them with its "
        "atomics and fences, which the proof cannot follow, so a race is not proved.",
        hint.binding);
  }
  std::string text =
      hint.cause == Cause::kIndices
          ? fmt::format(" It stores to {} at one index and accesses it at another.", hint.binding)
          : fmt::format(" It stores to {} and reaches the same memory through another binding.", hint.binding);
  if (hint.ran_checked) {
    text += hint.ran_unchecked ? " The proof could not cover that."
                               : " Some of those accesses never ran, so the proof did not see them.";
  }
  return text;
}

std::vector<Finding> RaceHints::findings(const Names& names) const {
  std::vector<Finding> found;
  for (const auto& [id, pipeline] : pipelines_) {
    std::string evidence;
    Fact::List bindings;
    bool ran_checked = false;
    for (const auto& [binding, hint] : pipeline.hints) {
      if (hint.stands()) {
        evidence += describe(hint);
        bindings.push_back({"", "", hint.binding});
        ran_checked |= hint.ran_checked;
      }
    }
    if (bindings.empty()) {
      continue;
    }
    const std::string name = names.pipelineName(id);
    found.push_back({
        .rule = &kPossibleRace,
        .subjects = {name},
        .message =
            fmt::format("This is a hint, not a proof: invocations of {} may race with each other.{}", name, evidence),
        .remedy = ran_checked
                      ? "Make sure that a barrier or an atomic orders every access to a word that another "
                        "invocation writes, or check again with input that reaches those accesses."
                      : "Record with --check-races, which proves a race or withdraws this hint. The shader is "
                        "right if no two invocations meet at a word, or if barriers within one workgroup order them.",
        .events = pipeline.events,
        .details = {{"count", "", static_cast<std::int64_t>(pipeline.dispatches)},
                    {"pipeline", "", name},
                    {"bindings", "", std::move(bindings)}},
    });
  }
  return found;
}

}  // namespace rollscope::races
