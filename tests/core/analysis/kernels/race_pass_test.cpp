#include <gmock/gmock.h>

#include <random>

#include "capture_format/rscap/hazards_codec.h"
#include "core/analysis/passes.h"
#include "tests/support/shaders.h"
#include "tests/support/tables.h"

// Lavapipe has one queue, so the order between queues is tested here, on records made by hand.
namespace rollscope::races {
namespace {

using hazards::BufferRange;
using hazards::Sync;
using hazards::SyncKind;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

constexpr std::uint64_t kTopOfPipe = 0x1;
constexpr std::uint64_t kDrawIndirect = 0x2;
constexpr std::uint64_t kCompute = 0x800;
constexpr std::uint64_t kTransfer = 0x1000;
constexpr std::uint64_t kBottomOfPipe = 0x2000;
constexpr std::uint64_t kAllCommands = 0x10000;
constexpr std::uint64_t kShaderAccess = 0x60;
constexpr BufferRange kWhole{0, 0, 64};

// Buffer 1 aliases the second half of buffer 0.
hazards::Execution dispatching(std::uint64_t queue, std::uint32_t uses, std::vector<Sync> syncs = {},
                               BufferRange range = kWhole) {
  return {.queue = queue,
          .syncs = std::move(syncs),
          .commands = {.steps = {hazards::Step::kDispatch},
                       .step_entries = {0},
                       .shaders = {{{{{.uses = uses}}}}},
                       .buffers = {{"whole", 1, 0}, {"alias", 1, 32}},
                       .dispatches = {{0, {range}}}}};
}

hazards::Execution writing(std::uint64_t queue, std::vector<Sync> syncs = {}) {
  return dispatching(queue, spirv::kWrite, std::move(syncs));
}
hazards::Execution reading(std::uint64_t queue, std::vector<Sync> syncs = {}) {
  return dispatching(queue, spirv::kRead, std::move(syncs));
}

hazards::Execution afterBarrier(hazards::Execution execution, BufferRange range = {}) {
  execution.commands.steps.insert(execution.commands.steps.begin(), hazards::Step::kBarrier);
  execution.commands.step_entries.push_back(0);
  execution.commands.dependencies = {{{{kCompute, kShaderAccess, kCompute, kShaderAccess, range}}}};
  return execution;
}

Sync signalOn(std::uint64_t queue, std::uint64_t value, std::uint64_t timeline = 9) {
  return {SyncKind::kSignal, queue, timeline, value, kAllCommands};
}
Sync waitOn(std::uint64_t queue, std::uint64_t value, std::uint64_t timeline = 9) {
  return {SyncKind::kWait, queue, timeline, value, kCompute};
}

// Execution N is event N, unless `arrival` reorders or drops some.
Report reportOn(std::vector<hazards::Execution> executions, std::vector<std::size_t> arrival = {},
                const Capture& capture = {}) {
  for (std::size_t index = 0, given = arrival.size(); index < executions.size(); ++index) {
    executions[index].sequence = index;
    if (given == 0) {
      arrival.push_back(index);
    }
  }
  const auto pass = makeRacePass({});
  for (std::size_t event = 0; event < arrival.size(); ++event) {
    const auto stored =
        hazards::decodeExecution(hazards::encodeExecution(executions[arrival[event]])).map([](const auto& sound) {
          return std::make_shared<const hazards::Execution>(sound);
        });
    pass->add(
        capture,
        {.first_event = event, .events = {.kind = {EventKind::kDispatch}, .flags = {0}}, .executions = {{0, stored}}});
  }
  Report report;
  pass->finish(capture, report);
  return report;
}

std::vector<EventIndex> hazardsIn(std::vector<hazards::Execution> executions, std::vector<std::size_t> arrival = {}) {
  const Report report = reportOn(std::move(executions), std::move(arrival));
  const Finding* finding = report.find("missing-barrier");
  return finding == nullptr ? std::vector<EventIndex>{} : finding->events;
}

TEST(QueueOrder, ABarrierDoesNotReachAnotherQueue) {
  EXPECT_THAT(hazardsIn({writing(1), afterBarrier(reading(1))}), IsEmpty());
  const Report report = reportOn({writing(1), afterBarrier(reading(2))});
  EXPECT_THAT(report.findings.at(0).remedy, testing::HasSubstr("semaphore"));
}

TEST(QueueOrder, ASemaphoreOrdersOnlyItsValueAndItsStages) {
  EXPECT_THAT(hazardsIn({writing(1), reading(2, {signalOn(1, 1), waitOn(2, 1)})}), IsEmpty());
  EXPECT_THAT(hazardsIn({writing(1, {signalOn(1, 1)}), reading(2, {signalOn(1, 2), waitOn(2, 1)})}), ElementsAre(1));
  EXPECT_THAT(hazardsIn({writing(1), reading(2, {signalOn(1, 1), {SyncKind::kWait, 2, 9, 1, kTransfer}})}),
              ElementsAre(1));
}

TEST(QueueOrder, ASemaphoreMakesWritesVisibleBeyondTheStagesThatItNames) {
  const auto waiting_at = [](std::uint64_t stages) {
    return reading(2, {signalOn(1, 1), {SyncKind::kWait, 2, 9, 1, stages}});
  };
  const auto chained = [](hazards::Execution execution, std::uint64_t source_stages) {
    execution = afterBarrier(execution);
    execution.commands.dependencies = {{{{source_stages, 0, kCompute, 0}}}};
    return execution;
  };
  EXPECT_THAT(hazardsIn({writing(1), waiting_at(kDrawIndirect)}), IsEmpty());
  EXPECT_THAT(hazardsIn({writing(1), waiting_at(kTopOfPipe)}), IsEmpty());
  EXPECT_THAT(hazardsIn({writing(1), chained(waiting_at(kTransfer), kTransfer)}), IsEmpty());
  EXPECT_THAT(hazardsIn({writing(1), chained(waiting_at(kBottomOfPipe), kAllCommands)}), ElementsAre(1));
}

TEST(QueueOrder, SemaphoresChainThroughAThirdQueue) {
  EXPECT_THAT(hazardsIn({writing(1), reading(3, {signalOn(1, 1), waitOn(2, 1), signalOn(2, 1, 8), waitOn(3, 1, 8)})}),
              IsEmpty());
}

TEST(QueueOrder, AWaitMayBeSubmittedBeforeItsSignal) {
  const Sync early{SyncKind::kEarlyWait, 2, 9, 1, kCompute};
  const auto elsewhere = dispatching(3, spirv::kRead, {signalOn(1, 1)}, {});
  EXPECT_THAT(hazardsIn({reading(2, {early}), writing(1), elsewhere}), IsEmpty());
  EXPECT_THAT(hazardsIn({reading(2, {early}), writing(1, {signalOn(1, 1)})}), ElementsAre(1));
  EXPECT_THAT(hazardsIn({reading(2, {early}), writing(1)}), IsEmpty()) << "the capture ends before the signal";
}

TEST(QueueOrder, ExecutionsAreJudgedInTheOrderOfSubmission) {
  EXPECT_THAT(hazardsIn({writing(1), reading(2, {signalOn(1, 1), waitOn(2, 1)})}, {1, 0}), IsEmpty());
}

TEST(QueueOrder, ALostExecutionMayHaveHeldTheBarrier) {
  EXPECT_THAT(hazardsIn({writing(1), afterBarrier(reading(1)), reading(1), writing(1)}, {0, 2, 3}), ElementsAre(2));
}

TEST(BufferRanges, BuffersThatShareMemoryConflict) {
  const auto first_half = dispatching(1, spirv::kWrite, {}, {0, 0, 32});
  const auto alias = dispatching(1, spirv::kRead, {}, {1, 0, 32});
  EXPECT_THAT(hazardsIn({first_half, alias}), IsEmpty());
  EXPECT_THAT(hazardsIn({writing(1), alias}), ElementsAre(1));
}

TEST(BufferRanges, SplittingAgreesWithAPlainLoopOverBytes) {
  std::mt19937 random(5);
  const auto any_range = [&] { return BufferRange{0, random() % 48, 1 + random() % 16}; };
  for (int round = 0; round < 20; ++round) {
    std::vector<hazards::Execution> executions;
    std::vector<EventIndex> expected;
    std::array<bool, 64> unflushed{};
    std::array<bool, 64> being_read{};
    for (EventIndex event = 0; event < 80; ++event) {
      const BufferRange range = any_range();
      const bool writes = random() % 2 == 0;
      executions.push_back(dispatching(1, writes ? spirv::kWrite : spirv::kRead, {}, range));
      if (random() % 2 == 0) {
        const BufferRange covered = any_range();
        executions.back() = afterBarrier(executions.back(), covered);
        std::fill_n(unflushed.begin() + covered.offset_bytes, covered.size_bytes, false);
        being_read.fill(false);
      }
      bool conflicts = false;
      for (std::size_t byte = range.offset_bytes; byte < range.offset_bytes + range.size_bytes; ++byte) {
        conflicts |= unflushed[byte] || (writes && being_read[byte]);
        unflushed[byte] |= writes;
        being_read[byte] = !writes;
      }
      if (conflicts) {
        expected.push_back(event);
      }
    }
    EXPECT_EQ(hazardsIn(executions), expected);
  }
}

TEST(RaceBudgets, DoNotPassOnBuffersThatWereNotFollowed) {
  const auto checked = [](std::uint32_t traits, BufferRange range = kWhole, bool chosen_at_run_time = false) {
    hazards::Execution execution = dispatching(1, spirv::kWrite, {}, range);
    execution.checks = {{}};
    execution.commands.shaders[0].summary.traits = traits;
    execution.commands.shaders[0].summary.buffers[0].chosen_at_run_time = chosen_at_run_time;
    return test::checkedRules(reportOn({execution}));
  };
  EXPECT_EQ(checked(0).size(), 3U);
  EXPECT_THAT(checked(spirv::kUsesSharedMemory), ElementsAre("missing-barrier", "possible-race"));
  EXPECT_THAT(checked(spirv::kUsesStorageImages), IsEmpty());
  EXPECT_THAT(checked(spirv::kUsesDeviceAddresses), IsEmpty());
  EXPECT_THAT(checked(spirv::kUsesUntracedPointers), IsEmpty());
  EXPECT_THAT(checked(spirv::kIndexesLargeDescriptorArray), IsEmpty());
  EXPECT_THAT(checked(0, {}), IsEmpty());
  EXPECT_THAT(checked(0, kWhole, true), ElementsAre("workgroup-race"));
}

TEST(RaceBudgets, PassOnlyOnWhatWasChecked) {
  hazards::Execution execution = writing(1);
  EXPECT_THAT(test::checkedRules(reportOn({execution})), ElementsAre("missing-barrier", "possible-race"));
  execution.checks = {{}};
  EXPECT_THAT(test::checkedRules(reportOn({execution})), Contains("workgroup-race"));
  execution.checks[0].unchecked_reason = "it is too large";
  EXPECT_THAT(test::checkedRules(reportOn({execution})), Not(Contains("workgroup-race")));
  execution.commands.dispatches[0].ranges[0].buffer = 7;
  EXPECT_THAT(test::checkedRules(reportOn({execution})), IsEmpty());
}

TEST(RaceHints, ComeFromStoredSpirvWithItsConstants) {
  Capture capture;
  capture.shaders[7].spirv = SharedWords(test::compileGlsl(R"(#version 450
    layout(constant_id = 3) const uint kShift = 0;
    layout(binding = 0) buffer A { uint a[]; };
    void main() { a[gl_GlobalInvocationID.x] = a[gl_GlobalInvocationID.x + kShift]; })"));
  hazards::Execution execution = writing(1);
  hazards::TracedShader& shader = execution.commands.shaders[0];
  shader.spirv_hash = 7;
  shader.entry_point = "main";
  EXPECT_THAT(reportOn({execution}, {}, capture).findings, IsEmpty());
  EXPECT_THAT(test::checkedRules(reportOn({execution}, {}, capture)), Contains("possible-race"));
  shader.constants = {{3, 1}};
  EXPECT_EQ(reportOn({execution}, {}, capture).findings.size(), 1U);

  EXPECT_THAT(test::checkedRules(reportOn({execution})), ElementsAre("missing-barrier")) << "the SPIR-V is lost";
}

TEST(RaceHints, ComeFromTheStoredOutcomeInCapturesWithoutSpirv) {
  hazards::Execution execution = writing(1);
  execution.commands.shaders[0].summary.buffers[0].suspect_sites = 3;
  EXPECT_EQ(reportOn({execution}).findings.size(), 1U);
  execution.checks = {{.sites_run = 1}};
  EXPECT_EQ(reportOn({execution}).findings.size(), 1U);
  execution.checks = {{.sites_run = 3}};
  EXPECT_THAT(reportOn({execution}).findings, IsEmpty());
}

}  // namespace
}  // namespace rollscope::races
