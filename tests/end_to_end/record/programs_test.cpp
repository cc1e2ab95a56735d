#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {
namespace {

class EachFamily : public Recording, public testing::WithParamInterface<const char*> {
 protected:
  const Arguments gpu_{"--virtual", GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Record, EachFamily, testing::Values("vega10", "navi21", "navi31"),
                         [](const auto& test) { return test.param; });

TEST_P(EachFamily, Vkcube) {
  const auto result = recordAndReport(gpu_, {"vkcube", "--c", "10"});
  EXPECT_EQ(result["source"]["gpu"], GetParam());
  EXPECT_EQ(result["source"]["complete"], true);
  EXPECT_EQ(result["counts"]["frames"], 10);
  EXPECT_GE(result["counts"]["draws"], 10);
  EXPECT_GE(result["counts"]["rolls"], 9);
}

TEST_P(EachFamily, Direct3DGears) {
  const auto result = recordAndReport(gpu_ + Arguments{"--frames", "2-4"}, {"vkd3d-gears"});
  EXPECT_EQ(result["source"]["complete"], true);
  EXPECT_EQ(result["counts"]["frames"], 3);
  EXPECT_GE(result["counts"]["draws"], 3 * 6);  // three gears, each in two parts
}

TEST_P(EachFamily, Glmark2ThroughZink) {
  const auto result = recordAndReport(gpu_ + Arguments{"--frames", "3-5"}, {"glmark2", "-b", "ideas"});
  EXPECT_EQ(result["counts"]["frames"], 3);
  EXPECT_GT(result["counts"]["draws"], 3 * 100);
  EXPECT_GE(result["counts"]["rolls"], 3 * 5);
}

TEST_P(EachFamily, InterleavedDrawsRollAndBatchedOnesDoNot) {
  const auto interleaved = recordAndReport(gpu_, scene("interleaved"))["counts"];
  EXPECT_NEAR(interleaved["draws"], 1000, 3);
  EXPECT_NEAR(interleaved["rolls"], 1000, 3);
  EXPECT_NEAR(recordAndReport(gpu_, scene("batched"))["counts"]["rolls"], 10, 3);
}

TEST_P(EachFamily, ARepeatedScissorIsBlamedOnItsCall) {
  const auto result = recordAndReport(gpu_, scene("batched") + Arguments{"--redundant"});
  EXPECT_NEAR(result["counts"]["redundant_rolls"], 990, 3);
  const auto& findings = result["findings"];
  const auto finding =
      std::find_if(findings.begin(), findings.end(), [](const auto& each) { return each["id"] == "redundant-rolls"; });
  ASSERT_NE(finding, findings.end());
  EXPECT_THAT(finding->dump(), HasSubstr("vkCmdSetScissor"));
}

TEST_F(Recording, TagsDoNotChangeTheRolls) {
  for (const Arguments& command : {scene("interleaved"), scene("batched") + Arguments{"--redundant"}}) {
    const auto tagged = recordAndReport(navi21_, command)["counts"];
    const auto bare = recordAndReport(navi21_, Arguments{"env", "ROLLSCOPE_DISABLE_LAYER=1"} + command)["counts"];
    for (const char* key : {"draws", "rolls", "redundant_rolls"}) {
      EXPECT_EQ(tagged[key], bare[key]) << key;
    }
  }
}

TEST_F(Recording, AFrameFromARangeIsTheSameAsInTheWholeRun) {
  const Arguments command = scene("batched") + Arguments{"--frames", "4"};
  ASSERT_EQ(record(navi21_, command).status, 0);
  const auto whole = report({"--frame", "2"});
  const auto alone = recordAndReport(navi21_ + Arguments{"--frames", "2"}, command);
  EXPECT_EQ(alone["counts"], whole["counts"]);
  EXPECT_EQ(alone["causes"], whole["causes"]);
}

TEST_F(Recording, RadeonsiFramesEndAtSwapsHoweverTheProgramFindsThem) {
  for (const char* way : {"dlsym", "proc"}) {
    const auto result =
        recordAndReport(navi21_ + Arguments{"--opengl", "radeonsi"}, {buildPath("test-bin/egl-swaps"), way, "5"});
    EXPECT_EQ(result["counts"]["frames"], 5) << way;
    EXPECT_EQ(report({"--frame", "3"})["counts"]["draws"], 4) << way;
  }
}

TEST_F(Recording, WithoutAVirtualGpuTheMachinesOwnIsUsed) {
  const auto result = recordAndReport({}, {buildPath("bin/rollscope-wave"), "--variant", "tiled"});
  EXPECT_EQ(result["counts"]["dispatches"], 25);
}

const Arguments kMeasureWork{"--virtual", "navi21", "--measure-work"};

TEST_F(Recording, SmallInterleavedDrawsAreAtRiskUntilCountingShowsThemStarved) {
  EXPECT_EQ(recordAndReport(navi21_, scene("interleaved"))["starvation"]["verdict"], "at_risk");
  const CommandResult result = record(kMeasureWork, scene("interleaved"));
  EXPECT_THAT(result.err, HasSubstr("1000 of 1000 draws"));
  EXPECT_EQ(report()["starvation"]["verdict"], "starved");
}

TEST_F(Recording, LargeInterleavedDrawsStallAtNoCost) {
  const auto starvation = recordAndReport(kMeasureWork, scene("interleaved", "large"))["starvation"];
  EXPECT_EQ(starvation["verdict"], "ok");
  EXPECT_GT(starvation["light"]["stalls"], 900);
}

TEST_F(Recording, SmallBatchedDrawsAreFine) {
  EXPECT_EQ(recordAndReport(kMeasureWork, scene("batched"))["starvation"]["verdict"], "ok");
}

TEST_F(Recording, SortingByStatePredictsTheBatchedScene) {
  const auto predicted = recordAndReport(navi21_, scene("interleaved"))["what_if"]["sort_by_state"]["rolls"];
  EXPECT_NEAR(predicted, recordAndReport(navi21_, scene("batched"))["counts"]["rolls"], 2);
}

TEST_F(Recording, AGfxReconstructRecordingIsReplayedForBothRuns) {
  const std::string replay = folder_ / "cube.gfxr";
  record({}, {"env", "VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct", "GFXRECON_CAPTURE_FILE=" + replay,
              "GFXRECON_CAPTURE_FILE_TIMESTAMP=false", "ROLLSCOPE_DISABLE_LAYER=1", "vkcube", "--c", "3"});
  const CommandResult result = record(kMeasureWork, {replay});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("3 of 3 draws"), HasSubstr("causes are the replay's")));
  EXPECT_EQ(report()["counts"]["frames"], 3);
}

// The Deno of conda-forge also brings a libdrm of its own, built for an old C library.
TEST_F(Recording, WebGpuRollsAreBlamedOnItsOwnCalls) {
  if (runCommand(script("command -v deno")).status != 0) {
    GTEST_SKIP() << "deno is not installed";
  }
  const auto result =
      recordAndReport(navi21_, {"deno", "run", "--unstable-webgpu", sourcePath("tests/programs/alternating.js")});
  EXPECT_EQ(result["source"]["translator"], "wgpu");
  EXPECT_EQ(result["causes"][0]["state"], "cullMode");
  EXPECT_EQ(result["causes"][0]["api_call"], "setPipeline");
}

}  // namespace
}  // namespace rollscope::test
