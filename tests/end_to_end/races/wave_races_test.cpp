#include <gmock/gmock.h>

#include "tests/end_to_end/races/recorded_run.h"

namespace rollscope::test {
namespace {

RecordedRun recordWave(const std::string& variant, const std::vector<std::string>& options) {
  return recordAndReport(options, {buildPath("bin/rollscope-wave"), "--variant", variant});
}

TEST(WaveRaces, ShaderLoopRacesOn120WordsADispatchAtTheSeams) {
  const RecordedRun run = recordWave("shader-loop", {"--check-races"});
  ASSERT_EQ(run.findings("workgroup-race").size(), 1U);
  const Json race = run.findings("workgroup-race")[0];
  EXPECT_EQ(race["count"], 25);
  EXPECT_EQ(race["words_between_workgroups"], 120);
  EXPECT_EQ(race["words_within_workgroups"], 4096 - 120);
  EXPECT_THAT(race["message"].get<std::string>(), testing::HasSubstr("race on 120 words a dispatch"));
  ASSERT_EQ(race["bindings"].size(), 2U);
  for (const Json& binding : race["bindings"]) {
    int seam = 0;
    for (const Json& range : binding["ranges"]) {
      if (range["kind"] == "between_workgroups") {
        ++seam;
        EXPECT_EQ(range["offset_bytes"], (seam * 64 - 1) * 8);
        EXPECT_EQ(range["size_bytes"], 16);
        EXPECT_EQ(range["workgroups"], Json({seam - 1, seam}));
      }
    }
    EXPECT_EQ(seam, 15);
  }
  EXPECT_EQ(run.count("missing-barrier"), 0);
  EXPECT_EQ(run.count("possible-race"), 0);
}

TEST(WaveRaces, ShaderLoopGetsOnlyAHintWithoutTheProof) {
  const RecordedRun run = recordWave("shader-loop", {});
  EXPECT_EQ(run.count("possible-race"), 25);
  EXPECT_EQ(run.count("workgroup-race"), 0);
}

TEST(WaveRaces, NoBarriersLacks499) {
  for (const std::vector<std::string>& options : {std::vector<std::string>{"--timing", "light"}, {"--check-races"}}) {
    const RecordedRun run = recordWave("no-barriers", options);
    EXPECT_EQ(run.count("missing-barrier"), 499);
    EXPECT_EQ(run.count("workgroup-race"), 0);
  }
}

TEST(WaveRaces, CorrectVariantsAreCleanAndStayRightWhenInstrumented) {
  for (const char* variant : {"barriers", "submit-per-step", "tiled"}) {
    SCOPED_TRACE(variant);
    const RecordedRun run = recordWave(variant, {"--check-races"});
    EXPECT_EQ(run.program.status, 0);
    EXPECT_EQ(run.count("missing-barrier") + run.count("workgroup-race") + run.count("possible-race"), 0);
    EXPECT_EQ(run.report["races"]["shadowed_dispatches"], run.report["counts"]["dispatches"]);
  }
}

}  // namespace
}  // namespace rollscope::test
