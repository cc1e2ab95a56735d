#include <algorithm>
#include <string>

#include "app/recorder/injected/instrument/checks/faults.h"
#include "app/recorder/injected/instrument/rewriter.h"
#include "divergent_barriers.comp.h"

// Finds barriers that the invocations of a workgroup pass different numbers of times. It adds no barrier or wait.
namespace rollscope::spirv {
namespace {

constexpr std::uint64_t kMostCounts = 1 << 26;
constexpr std::uint64_t kCountsOfIndirectDispatch = 1 << 20;

CheckPlan planCounts(const DispatchFacts& facts, std::uint32_t barriers) {
  const std::uint32_t groups = facts.group_count != 0 ? std::min(facts.group_count, kMostCounts / barriers)
                                                      : kCountsOfIndirectDispatch / barriers;
  const auto read = [groups](Words results, hazards::KernelCheckResult& record) {
    readFaults(results, record);
    if (record.group_count > groups) {
      record.gaps.push_back(
          {hazards::kCheckBarriers, "barriers", "there is room for only " + std::to_string(groups) + " workgroups"});
    }
  };
  return {.parameters = {{0, barriers, groups, true}},
          .result_words = shadow::kFaultTableWords,
          .scratch_bytes = std::uint64_t{4} * groups * barriers,
          .read = read};
}

Result<ShaderCheck> instrumentBarriers(Rewriter& shader) {
  std::vector<const Instruction*> barriers;
  std::copy_if(shader.instructions().begin(), shader.instructions().end(), std::back_inserter(barriers),
               [&](const Instruction* instruction) {
                 return instruction->op() == Op::OpControlBarrier && !hasSubgroupScope(shader.module, *instruction);
               });
  if (barriers.empty() || (shader.options.checks & hazards::kCheckBarriers) == 0) {
    return ShaderCheck();
  }
  const auto [width, height, depth] = shader.module.workgroupSize(shader.accesses.entry.name);
  const Library library = shader.link(divergent_barriers_comp);
  Code& end = shader.epilogue;
  library.call(end, "beginFaults");
  const std::uint32_t count = barriers.size();
  for (std::uint32_t index = 0; index < count; ++index) {
    const Id passes = shader.declare.privateVariable();
    Code code = shader.before(*barriers[index]);
    code.store(passes, code.add(code.load(passes), code.number(1)));
    const auto key = [&](hazards::FaultKind kind) {
      return end.number(faultKey(kind, shader.module, *barriers[index], 0));
    };
    library.call(end, "comparePasses",
                 {shader.group, end.number(index), end.load(passes), key(hazards::FaultKind::kFewerBarriers),
                  key(hazards::FaultKind::kMoreBarriers), end.number(width * height * depth)});
  }
  library.call(end, "reportFault", {shader.group, shader.thread});
  return ShaderCheck{1, [count](const DispatchFacts& facts) { return planCounts(facts, count); }};
}

}  // namespace

KernelCheck divergentBarriers() { return {instrumentBarriers}; }

}  // namespace rollscope::spirv
