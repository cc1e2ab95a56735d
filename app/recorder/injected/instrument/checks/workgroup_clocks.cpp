#include <algorithm>

#include "app/recorder/injected/instrument/rewriter.h"

// Counts a dispatch's workgroups, and times the first of them with the device's clock. The results are the count and,
// for each timed workgroup, its start, inverted, and its end.
namespace rollscope::spirv {
namespace {

constexpr std::uint64_t kMostTimedGroups = 4096;
// No subgroup is narrower, and on lavapipe they run one after another, so each must read the clock.
constexpr std::uint32_t kTimedThreadStride = 4;

// Lavapipe's device clock has only the low 32 bits.
Id readClock(Code& code) {
  const Id time = code.typed(Op::OpReadClockKHR, code.declare.vectorType(2), {code.number(word(spv::Scope::Device))});
  return code.component(time, 0);
}

void timeWorkgroups(Rewriter& shader) {
  shader.require(spv::Capability::ShaderClockKHR, "SPV_KHR_shader_clock");
  Code& code = shader.epilogue;
  const Id start_time = readClock(shader.prologue);
  const Id end_time = readClock(code);
  const Id is_timed = code.both(code.less(shader.group, code.component(shader.parameter(code, code.number(0)), 0)),
                                code.equal(code.mask(shader.thread, kTimedThreadStride - 1), code.number(0)));
  code.when(is_timed, [&] {
    const Id start = code.add(code.shiftLeft(shader.group, 1), code.number(1));
    shader.atomic(code, Op::OpAtomicUMax, shader.resultPointer(code, start), {code.value(Op::OpNot, {start_time})});
    shader.atomic(code, Op::OpAtomicUMax, shader.resultPointer(code, code.add(start, code.number(1))), {end_time});
  });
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
  if (ns_per_tick != 0) {
    timeWorkgroups(shader);
  }
  Code& code = shader.epilogue;
  code.when(code.equal(code.bitOr(shader.group, shader.thread), code.number(0)), [&] {
    shader.atomic(code, Op::OpAtomicUMax, shader.resultPointer(code, code.number(0)), {shader.group_count});
  });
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
