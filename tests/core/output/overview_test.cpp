#include "core/output/overview.h"

#include <gmock/gmock.h>

#include "core/output/page.h"
#include "core/output/text_page.h"
#include "tests/core/analysis/frame/frame_packets.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Overview, TheBarKeepsTheLargestPassesInOrderAndJoinsTheOthers) {
  Report report;
  report.longest_frame.time_basis = Basis::kModelled;
  for (const std::int64_t ns : {100, 10, 300, 100, 100, 100, 20, 170, 100}) {
    const auto number = static_cast<std::uint32_t>(report.longest_frame.parts.size());
    report.longest_frame.parts.push_back({number, "Name", 0, ns});
  }
  const PassBar bar = passBar(report);
  ASSERT_EQ(bar.parts.size(), 8U);
  EXPECT_EQ(bar.parts[1].name, "Pass 2: Name");
  EXPECT_DOUBLE_EQ(bar.parts[1].share, 0.3);
  EXPECT_EQ(bar.parts[7].name, "2 other passes");
  EXPECT_EQ(bar.parts[7].value, "30 ns");
}

TEST(Overview, PacketsAloneGiveABarOfDrawsAndACleanFrameNoAdvice) {
  const Capture capture = FramePackets().colour(1).draw().colour(2).draw().draw().draw().load();
  const Report report = analyze(capture);
  const Page page = reportPage(capture, report);
  EXPECT_EQ(page.sections[0].heading, "The frame by pass: 4 draws");
  EXPECT_EQ(page.sections[1].tone, Tone::kGood);
  EXPECT_THAT(pageText(page, false), HasSubstr("█████···············        25%       1 draw  Pass 0"));
  EXPECT_TRUE(passBar(analyze(FramePackets().colour(1).draw().load())).parts.empty());
}

TEST(Overview, ErrorsLeadAndThenWhatCostsMuch) {
  Report report;
  for (const auto& [id, cost_ns] : {std::pair("wrong-result", 0),
                                    {"shader-spills", 0},
                                    {"slow-clear", 900},
                                    {"decompression", 20'000},
                                    {"tiny-draws", 90'000}}) {
    report.findings.push_back({.rule = findRule(id), .cost_ns = cost_ns});
  }
  std::vector<std::string_view> ids;
  for (const Finding* const finding : findingsByWorth(report)) {
    ids.push_back(finding->rule->id);
  }
  EXPECT_THAT(ids, ElementsAre("wrong-result", "tiny-draws", "decompression", "shader-spills", "slow-clear"));
}

}  // namespace
}  // namespace rollscope::test
