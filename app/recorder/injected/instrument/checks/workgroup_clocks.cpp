#include <algorithm>

#include "app/recorder/injected/instrument/rewriter.h"
#include "workgroup_clocks.comp.h"

// Counts a dispatch's workgroups, and times the first of them with the device's clock. The results are the count and,
// for each timed workgroup, its start, inverted, and its end.
namespace rollscope::spirv {
namespace {

constexpr std::uint64_t kMostTimedGroups = 4096;

// Lavapipe's device clock has only the low 32 bits.
Id readClock(Code& code) {
  const Id time = code.typed(Op::OpReadClockKHR, code.declare.vectorType(2), {code.number(word(spv::Scope::Device))});
  return code.component(time, 0);
}

// The clock has 32 bits, so times are taken as signed distances from the first workgroup's start.
void readClocks(Words results, double ns_per_tick, hazards::KernelCheckResult& record) {
  record.group_count = results[0];
  const Words clocks = results.subspan(1, std::min(results.size() - 1, std::size_t{2} * record.group_count));
  const auto ticks = [&](std::uint32_t time) -> std::int64_t { return static_cast<std::int32_t>(time - ~clocks[0]); };
  const auto is_sound = [&](std::size_t at) { return clocks[at] != 0 && ticks(~clocks[at]) <= ticks(clocks[at + 1]); };
  std::int64_t earliest = 0;
  for (std::size_t at = 0; at < clocks.size(); at += 2) {
    earliest = is_sound(at) ? std::min(earliest, ticks(~clocks[at])) : earliest;
  }
  const auto nanoseconds = [&](std::uint32_t time) {
    return static_cast<std::uint64_t>(static_cast<double>(ticks(time) - earliest) * ns_per_tick);
  };
  for (std::size_t at = 0; at < clocks.size(); at += 2) {
    record.group_start_ns.push_back(is_sound(at) ? nanoseconds(~clocks[at]) : 0);
    record.group_end_ns.push_back(is_sound(at) ? nanoseconds(clocks[at + 1]) : 0);
  }
}

Result<ShaderCheck> instrumentClocks(Rewriter& shader) {
  const double ns_per_tick = shader.options.ns_per_tick;
  const Library library = shader.link(workgroup_clocks_comp);
  Code& code = shader.epilogue;
  if (ns_per_tick != 0) {
    shader.require(spv::Capability::ShaderClockKHR, "SPV_KHR_shader_clock");
    library.call(code, "reportTimes", {shader.group, shader.thread, readClock(shader.prologue), readClock(code)});
  }
  library.call(code, "reportGroupCount", {shader.group, shader.thread, shader.group_count});
  const auto plan = [ns_per_tick](const DispatchFacts& facts) {
    const std::uint64_t groups = facts.group_count != 0 ? facts.group_count : kMostTimedGroups;
    const std::uint32_t timed = ns_per_tick != 0 ? std::min(groups, kMostTimedGroups) : 0;
    return CheckPlan{.parameters = {{timed}},
                     .result_words = 1 + 2 * timed,
                     .read = [ns_per_tick](Words results, hazards::KernelCheckResult& record) {
                       readClocks(results, ns_per_tick, record);
                     }};
  };
  return ShaderCheck{1, plan};
}

}  // namespace

KernelCheck workgroupClocks() { return {instrumentClocks}; }

}  // namespace rollscope::spirv
