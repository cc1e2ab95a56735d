#include "capture_format/rscap/hazards_codec.h"

#include "capture_format/rscap/codec.h"

namespace rollscope::hazards {
namespace {

constexpr std::uint64_t kLargestQuantity = std::uint64_t{1} << 48;  // of bytes or nanoseconds

template <typename T, typename Test>
bool every(const std::vector<T>& values, const Test& test) {
  return std::all_of(values.begin(), values.end(), test);
}

bool isPlausible(std::uint64_t quantity) { return quantity < kLargestQuantity; }

bool isSound(const Commands& commands, const BufferRange& range) {
  return range.size_bytes == 0 ||
         (range.buffer < commands.buffers.size() && isPlausible(range.offset_bytes) && isPlausible(range.size_bytes) &&
          isPlausible(commands.buffers[range.buffer].memory_offset_bytes));
}

bool hasSoundTables(const Commands& commands) {
  const auto sound = [&](const BufferRange& range) { return isSound(commands, range); };
  const auto sound_dispatch = [&](const Dispatch& dispatch) {
    return dispatch.shader < commands.shaders.size() &&
           dispatch.ranges.size() == commands.shaders[dispatch.shader].summary.buffers.size() &&
           every(dispatch.ranges, sound) && sound(dispatch.arguments);
  };
  const auto sound_dependency = [&](const Dependency& dependency) {
    return every(dependency.barriers, [&](const Barrier& barrier) { return sound(barrier.range); });
  };
  return every(commands.dispatches, sound_dispatch) && every(commands.dependencies, sound_dependency) &&
         every(commands.transfers, [&](const Transfer& copy) { return sound(copy.source) && sound(copy.destination); });
}

bool isSound(const Commands& commands, const Dispatch& dispatch, const KernelCheckResult& check) {
  const auto sound_region = [&](const Region& region) {
    const auto sound_conflict = [&](const Conflict& conflict) {
      return static_cast<std::size_t>(conflict.kind) < kRaceKinds && isPlausible(conflict.offset_bytes) &&
             isPlausible(conflict.size_bytes) && conflict.size_bytes != 0;
    };
    const auto sound_pair = [](const RacingPair& pair) {
      return static_cast<std::size_t>(pair.kind) < kRaceKinds && isPlausible(pair.offset_bytes);
    };
    if (region.bindings.empty() ||
        !every(region.bindings, [&](std::uint32_t binding) { return binding < dispatch.ranges.size(); })) {
      return false;
    }
    const auto is_shared = [&](std::uint32_t binding) {
      return commands.shaders[dispatch.shader].summary.buffers[binding].space == spirv::Space::kShared;
    };
    return region.range.size_bytes != 0 &&
           (is_shared(region.bindings.front()) ? isPlausible(region.range.size_bytes)
                                               : isSound(commands, region.range)) &&
           every(region.pairs, sound_pair) && region.racing_bytes.size() >= kRaceKinds &&
           every(region.racing_bytes, isPlausible) && every(region.conflicts, sound_conflict);
  };
  return check.group_start_ns.size() == check.group_end_ns.size() && every(check.group_start_ns, isPlausible) &&
         every(check.group_end_ns, isPlausible) && every(check.regions, sound_region) &&
         every(check.reaches, [&](const Reach& reach) { return isSound(commands, reach.range); });
}

std::size_t entryCount(const Commands& commands, Step step) {
  switch (step) {
    case Step::kDispatch:
      return commands.dispatches.size();
    case Step::kTransfer:
      return commands.transfers.size();
    case Step::kBarrier:
    case Step::kSetEvent:
      return commands.dependencies.size();
  }
  return 0;
}

bool isSound(const Execution& execution) {
  const Commands& commands = execution.commands;
  if (commands.steps.size() != commands.step_entries.size() || !hasSoundTables(commands)) {
    return false;
  }
  std::size_t checks = 0;
  for (std::size_t index = 0; index < commands.steps.size(); ++index) {
    const std::uint32_t entry = commands.step_entries[index];
    if (entry >= entryCount(commands, commands.steps[index])) {
      return false;
    }
    if (commands.steps[index] == Step::kDispatch && !execution.checks.empty() &&
        (checks == execution.checks.size() ||
         !isSound(commands, commands.dispatches[entry], execution.checks[checks++]))) {
      return false;
    }
  }
  return checks == execution.checks.size();
}

}  // namespace

rscap::Extension encodeExecution(const Execution& execution) { return rscap::makeExtension(execution); }

Result<Execution> decodeExecution(const rscap::Extension& extension) {
  auto execution = rscap::decode<Execution>(extension.payload);
  if (execution && !isSound(*execution)) {
    return fail("its contents contradict each other");
  }
  return execution;
}

}  // namespace rollscope::hazards
