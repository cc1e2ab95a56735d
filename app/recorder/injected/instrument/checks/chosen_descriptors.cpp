#include <algorithm>
#include <vector>

#include "app/recorder/injected/instrument/checks/result_layout.h"
#include "app/recorder/injected/instrument/rewriter.h"
#include "chosen_descriptors.comp.h"

// Notes which elements of an array of descriptors a shader picked at run time, so that barriers can be asked for
// those alone. Each becomes a reach of its whole range.
namespace rollscope::spirv {
namespace {

static_assert(shadow::kMostSlots == 4 * 32);

CheckPlan planChoices(const DispatchFacts& facts, std::uint32_t words) {
  const auto read = [ranges = facts.dispatch.ranges](Words results, hazards::KernelCheckResult& record) {
    for (std::size_t slot = 0; slot < ranges.size(); ++slot) {
      if ((results[slot / 32] >> slot % 32 & 1) != 0) {
        record.reaches.push_back({ranges[slot]});
      }
    }
  };
  return {.result_words = words, .read = read};
}

Result<ShaderCheck> instrumentChoices(Rewriter& shader) {
  const std::vector<BufferUse>& uses = shader.accesses.summary.buffers;
  if (uses.size() >= shadow::kMostSlots ||
      std::none_of(uses.begin(), uses.end(), [](const BufferUse& use) { return use.chosen_at_run_time; })) {
    return ShaderCheck();
  }
  const std::uint32_t words = (uses.size() + 31) / 32;
  ShaderCheck check{0, [words](const DispatchFacts& facts) { return planChoices(facts, words); }};
  const Library library = shader.link(chosen_descriptors_comp);
  library.call(shader.prologue, "beginChoices");
  for (const AccessSite& site : shader.accesses.sites) {
    if (std::none_of(site.buffers.begin(), site.buffers.end(),
                     [&](auto index) { return uses[index].chosen_at_run_time; })) {
      continue;
    }
    Code code = shader.before(*site.instruction);
    if (const auto address = shader.addresses.addressOf(code, site.pointer)) {
      library.call(code, "noteChoice", {address->slot});
    } else {
      check.gaps = {{hazards::kCheckReaches, "barriers for a descriptor array", address.error().message}};
    }
  }
  for (std::uint32_t index = 0; index < words; ++index) {
    library.call(shader.epilogue, "reportChoices", {shader.epilogue.number(index)});
  }
  return check;
}

}  // namespace

KernelCheck chosenDescriptors() { return {instrumentChoices}; }

}  // namespace rollscope::spirv
