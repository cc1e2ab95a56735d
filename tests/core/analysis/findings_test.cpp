#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/captures.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Report sampleReport(const std::string& name) {
  return analyze(loadCapture(sourcePath("resources/samples") / name).value());
}

TEST(Findings, TheStarvedExampleWarnsWithTheTimeAtStake) {
  const Report report = sampleReport("example-starved.gfx9.txt");
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].rule->id, "context-starvation");
  EXPECT_THAT(report.findings[0].message, HasSubstr("122 µs"));
  EXPECT_THAT(report.findings[0].remedy, HasSubstr("cull mode"));
}

TEST(Findings, TheOtherExamplesSayWhyTheyAreFine) {
  const Report harmless = sampleReport("example-harmless.gfx9.txt");
  const Report batched = sampleReport("example-batched.gfx9.txt");
  EXPECT_TRUE(harmless.findings.empty() && batched.findings.empty());
  EXPECT_THAT(harmless.starvation->headline, HasSubstr("the GPU stays busy"));
  EXPECT_THAT(batched.starvation->headline, HasSubstr("never stall"));
}

TEST(Findings, SuperTuxKartsRollsAreRedundantBecauseOfDepthBias) {
  const Report report = sampleReport("supertuxkart-zink.gfx11.pm4.zst");
  EXPECT_THAT(report.find("redundant-rolls")->message, AllOf(HasSubstr("190 of 220"), HasSubstr("depth bias")));
  EXPECT_EQ(apiStates()[report.causes.at(0).state].name, "depthBias");
}

TEST(Findings, AFrameOfUnknownDrawSizesIsOnlyAtRisk) {
  const Report report = sampleReport("openarena-heavy-zink.gfx10.3.pm4.zst");
  EXPECT_EQ(report.starvation->verdict, Verdict::kAtRisk);
  EXPECT_THAT(report.find("starvation-risk")->message, HasSubstr("pixels"));
  EXPECT_THAT(report.find("starvation-risk")->remedy, HasSubstr("--measure-work"));
}

TEST(Causes, CountFieldsAndNotRegisters) {
  std::string listing;
  for (const char* values : {"0x16 DB_EQAA=0", "0x36", "0x36", "0x12 DB_EQAA=1"}) {
    listing += fmt::format("SET_CONTEXT_REG DB_DEPTH_CONTROL={}\nDRAW_INDEX_2\n", values);
  }
  std::map<std::string_view, std::vector<std::uint64_t>> counts;
  for (const Cause& cause : reportOn(listing).causes) {
    counts[apiStates()[cause.state].name] = {cause.rolls, cause.redundant, cause.wholly_redundant, cause.sole_cause};
  }
  EXPECT_THAT(counts["depthCompareOp"], testing::ElementsAre(3, 1, 1, 1));
  EXPECT_THAT(counts["depthWriteEnable"], testing::ElementsAre(3, 2, 1, 0));
  EXPECT_THAT(counts["depthTestEnable"], testing::ElementsAre(3, 3, 1, 0));
}

TEST(Causes, AreRankedByCyclesLostAndNotByCount) {
  const auto alternating = [](const char* reg, int cycles) {
    return fmt::format(
        "SET_CONTEXT_REG {0}=1; DRAW_INDEX_2 cycles={1}; SET_CONTEXT_REG {0}=2; DRAW_INDEX_2 cycles={1}\n", reg,
        cycles);
  };
  const Report report = reportOn(repeated(alternating("PA_SU_LINE_CNTL", 9000), 200) + "WAIT_REG_MEM\n" +
                                 repeated(alternating("CB_TARGET_MASK", 10), 20));
  ASSERT_EQ(report.causes.size(), 2U);
  EXPECT_EQ(apiStates()[report.causes[0].state].name, "colorWriteMask");
  EXPECT_NEAR(report.causes[0].lost_cycles, static_cast<double>(report.starvation->light.lost_cycles), 0.5);
  EXPECT_EQ(report.causes[1].lost_cycles, 0);
}

}  // namespace
}  // namespace rollscope::test
