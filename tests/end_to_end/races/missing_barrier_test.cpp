#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/end_to_end/races/recorded_run.h"

namespace rollscope::test {
namespace {

// A scenario is a script for kernel-runner, with steps between semicolons. "> SRC DST" dispatches a copy,
// "0> SRC DST" does so with no workgroups, and "! " before a step says that it lacks a barrier. All run in one program,
// with a wait for idle between them.
void expectHazards(const std::vector<std::string>& scenarios) {
  const TempFolder folder;
  const std::string kernel = compiledKernel(folder, "copy");
  std::vector<std::string> steps;
  std::vector<int> expected_events;
  int events = 0;
  int last_dispatch = 0;
  for (const std::string& scenario : scenarios) {
    std::istringstream stream(scenario + "; idle");
    for (std::string step; std::getline(stream >> std::ws, step, ';');) {
      const bool is_hazard = step.starts_with("! ");
      step.erase(0, is_hazard ? 2 : 0);
      if (step.starts_with(">")) {
        step = fmt::format("dispatch {} 4{}", kernel, step.substr(1));
      } else if (step.starts_with("0>")) {
        step = fmt::format("dispatch {} 0{}", kernel, step.substr(2));
      } else if (step.starts_with("indirect")) {
        step.insert(8, " " + kernel);
      }
      if (step.starts_with("dispatch") || step.starts_with("indirect")) {
        last_dispatch = events++;
      }
      events += step.starts_with("barrier") || step.starts_with("wait-event") ? 1 : 0;
      if (is_hazard) {
        expected_events.push_back(last_dispatch);
      }
      steps.push_back(step);
    }
  }
  const RecordedRun run = recordAndReport({}, kernelRunner(steps));
  ASSERT_EQ(run.program.status, 0) << run.program.err;
  EXPECT_EQ(run.findings("missing-barrier").at(0)["events"], Json(expected_events));
}

TEST(MissingBarrier, FollowsEveryWayOfBinding) {
  std::vector<std::string> scenarios;
  for (const std::string method : {"set", "copy", "template", "dynamic", "push", "push-template"}) {
    scenarios.push_back("bind-by " + method +
                        "; > a:0:1024 b:1024:1024; > b:0:1024 b:2048:1024; ! > b:1792:256 c:0:1024");
  }
  expectHazards(scenarios);
}

TEST(MissingBarrier, TellsTheKindsOfConflictApart) {
  expectHazards({
      "> a b; > a c",
      "> a b; ! > b c",
      "> a b; ! > c a",
      "> a b; ! > c b",
      "> a b; 0> b a; > a c; ! > b d",
      "> a b; barrier execution execution; > c a",
      "> a b; barrier execution execution; ! > b c",
      "> a b; barrier execution execution; ! > c b",
  });
}

TEST(MissingBarrier, NeedsABarrierThatCoversStagesAndRangeInBothGenerations) {
  std::vector<std::string> scenarios;
  for (const char* barrier : {"barrier", "barrier2"}) {
    for (const char* scenario : {
             "> a b; {0} compute compute; > b c",
             "> a b; {0} compute compute b; > b c",
             "> a b; {0} compute compute c; ! > b c",
             "> a b; {0} compute compute b:0:1024; > b:0:1024 c",
             "> a b; {0} compute compute b:0:1024; ! > b:512:1024 c",
             "> a b; {0} compute compute b:0:512; {0} compute compute b:512:512; > b:0:1024 c",
             "> a b; {0} transfer compute; ! > b c",
             "> a b; {0} compute transfer; ! > b c",
             "> a b; {0} compute transfer; {0} transfer compute; > b c",
         }) {
      scenarios.push_back(fmt::format(fmt::runtime(scenario), barrier));
    }
  }
  expectHazards(scenarios);
}

TEST(MissingBarrier, FollowsOrderAcrossSubmits) {
  expectHazards({
      "> a b; submit; ! > b c",
      "> a b; barrier compute compute; submit; > b c",
      "> a b; submit; barrier compute compute; submit; > b c",
      "> a b; fence; > b c",
      "> a b; submit; fence; > b c",
      "> a b; idle; > b c",
      "> a b; semaphore; > b c",
      "> a b; timeline; > b c",
      "> a b; host-timeline; > b c",
      "semaphore; > a b; submit; ! > b c",
  });
}

TEST(MissingBarrier, FollowsEventsAndSecondaryCommandBuffers) {
  expectHazards({
      "> a b; set-event; > a d; wait-event; > b c; ! > d c:0:1024",
      "> a b; secondary; ! > b c; end-secondary",
      "secondary; > c d; > a b; barrier compute compute b; end-secondary; > b c; ! > d a",
  });
}

TEST(MissingBarrier, FollowsEventsOfTheSecondGeneration) {
  expectHazards({"> a b; set-event2; > a d; wait-event2; > b c; ! > d c:0:1024"});
}

TEST(MissingBarrier, ARenderPassOrdersDispatchesOnlyByAChainThroughIt) {
  expectHazards({
      "> a b; pass compute fragment compute; > b c",
      "> a b; pass compute fragment none; barrier fragment compute; > b c",
      "> a b; pass compute fragment none; ! > b c",
      "> a b; pass compute ends none; ! > c a",
      "> a b; pass none ends compute; ! > c a",
  });
}

TEST(MissingBarrier, SeesTransfersAndIndirectArguments) {
  expectHazards({
      "fill a; ! > a b",
      "fill a; barrier transfer compute; > a b",
      "> a b; ! copy b c",
      "> a b; barrier compute transfer; copy b c",
      "copy d c; barrier transfer compute; ! indirect c a b",
      "copy d c; barrier transfer indirect; indirect c a b",
  });
}

}  // namespace
}  // namespace rollscope::test
