#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/analysis/rolls/reorder.h"
#include "tests/support/captures.h"

namespace rollscope::test {
namespace {

constexpr std::string_view kOpaque = "SET_CONTEXT_REG DB_DEPTH_CONTROL=0x16 CB_BLEND0_CONTROL=0\n";
constexpr std::string_view kTwoMaterials =
    "SET_CONTEXT_REG PA_SU_SC_MODE_CNTL=1; DRAW_INDEX_2 cycles=100; SET_CONTEXT_REG PA_SU_SC_MODE_CNTL=2; DRAW_INDEX_2 "
    "cycles=100\n";

std::uint64_t rollsAfterSorting(std::string_view setup, std::string_view between = "") {
  const std::string half = repeated(kTwoMaterials, 5);
  return reportOn(fmt::format("{}{}\n{}{}\n{}", kOpaque, setup, half, between, half)).sort_by_state->rolls;
}

TEST(WhatIf, SortingLeavesARollPerStateAndSaysHow) {
  const Report report = reportOn(std::string(kOpaque) + repeated(kTwoMaterials, 500));
  EXPECT_EQ(report.sort_by_state->rolls, 1U);
  EXPECT_EQ(report.sort_by_state->light, (RunTotals{102'000, 0, 0, 0}));
  EXPECT_THAT(report.sort_by_state->advice,
              testing::ElementsAre("in events 0 to 999, 1,000 draws use 2 states; group them by cull mode"));
}

TEST(WhatIf, DrawsThatDependOnOrderAreNeverSorted) {
  EXPECT_EQ(rollsAfterSorting(""), 1U);
  for (const char* state : {"CB_BLEND0_CONTROL=0x40000000", "CB_BLEND5_CONTROL=0x40000000", "DB_DEPTH_CONTROL=0x17",
                            "DB_DEPTH_CONTROL=0x14", "DB_DEPTH_CONTROL=0x12", "DB_DEPTH_CONTROL=0x76",
                            "DB_DEPTH_CONTROL", "CB_COLOR_CONTROL=0x660010", "DB_SHADER_CONTROL=0x400"}) {
    EXPECT_EQ(rollsAfterSorting(fmt::format("SET_CONTEXT_REG {}", state)), 19U) << state;
  }
}

TEST(WhatIf, SortingStopsAtBarriersAndPasses) {
  for (const char* between : {"WAIT_REG_MEM", "ACQUIRE_MEM", "DISPATCH_DIRECT", "EVENT_WRITE CS_PARTIAL_FLUSH",
                              "SET_CONTEXT_REG CB_COLOR0_BASE=7", "SET_CONTEXT_REG DB_DEPTH_CONTROL=0x46"}) {
    EXPECT_EQ(rollsAfterSorting("", between), 3U) << between;
  }
}

TEST(WhatIf, StaleValuesOfAFeatureThatIsOffDoNotSplitAState) {
  const std::string biased = "SET_CONTEXT_REG PA_SU_SC_MODE_CNTL=0x1800 PA_SU_POLY_OFFSET_CLAMP=5; DRAW_INDEX_2\n";
  EXPECT_EQ(reportOn(std::string(kOpaque) + repeated(std::string(kTwoMaterials) + biased, 5)).sort_by_state->rolls, 2U);
}

TEST(WhatIf, DroppingRedundantRollsKeepsTheOthers) {
  const Report report = reportOn(repeated(
      std::string(kTwoMaterials) + repeated("SET_CONTEXT_REG PA_SU_SC_MODE_CNTL=2; DRAW_INDEX_2 cycles=100\n", 98),
      10));
  EXPECT_EQ(report.counts.rolls, 999U);
  EXPECT_EQ(report.drop_redundant->rolls, 19U);
  EXPECT_EQ(report.drop_redundant->light.lost_cycles, 0);
}

TEST(WhatIf, ASortIsAPermutationThatMovesNothingAcrossAFixedEvent) {
  std::size_t runs = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    const Capture capture = loadContents(randomListing(random));
    const Block& block = *capture.blocks.at(0);
    const SortedSteps sorted = stepsSortedByState(block);
    runs += sorted.runs.size();
    std::vector<int> seen(block.size());
    std::uint64_t key = block.rolls->state_key[0];
    for (std::uint32_t place = 0; place < block.size(); ++place) {
      const auto [row, rolls] = sorted.steps[place];
      EXPECT_EQ(++seen.at(row), 1);
      for (std::uint32_t crossed = std::min(row, place); row != place && crossed <= std::max(row, place); ++crossed) {
        EXPECT_TRUE(block.isDraw(crossed) && !block.has(crossed, kOrderDependent));
        EXPECT_TRUE(crossed == std::min(row, place) || !block.has(crossed, kStartsPass));
      }
      EXPECT_TRUE(!block.isDraw(row) ||
                  std::exchange(key, block.rolls->state_key[row]) == block.rolls->state_key[row] || rolls)
          << seed;
    }
    const Report report = analyze(capture);
    EXPECT_LE(report.sort_by_state->rolls, report.counts.rolls);
  }
  EXPECT_GT(runs, 50U);
}

}  // namespace
}  // namespace rollscope::test
