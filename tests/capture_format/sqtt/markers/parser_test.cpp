#include "capture_format/sqtt/markers/parser.h"

#include <gtest/gtest.h>

#include "capture_format/sqtt/markers/names.h"

namespace rollscope::markers {
namespace {

std::vector<Marker> parse(const std::vector<std::uint32_t>& words) {
  Parser parser;
  std::vector<Marker> found;
  for (const std::uint32_t word : words) {
    if (auto marker = parser.feed(word)) {
      found.push_back(std::move(*marker));
    }
  }
  return found;
}

TEST(Markers, SplitsAStreamOfEveryKind) {
  const std::vector<Marker> expected = {CommandBufferStart{9, 2}, ApiCall{38, false},
                                        ApiCall{38, true},        PipelineBind{true, 0x2222222211111111},
                                        Event{1, 9, 4},           Event{6, 9, 5, {{8, 4, 2}}},
                                        BarrierStart{1},          LayoutTransition{8},
                                        BarrierEnd{true, 1},      Present{},
                                        CommandBufferEnd{9}};
  EXPECT_EQ(parse({1 | 9 << 7 | 2 << 27,
                   0,
                   0,
                   3,
                   6 | 38 << 7,
                   6 | 38 << 7 | 1 << 27,
                   12 | 1 << 7,
                   0x11111111,
                   0x22222222,
                   1 << 7,
                   9,
                   4,
                   6 << 7 | 1U << 31,
                   9,
                   5,
                   8,
                   4,
                   2,
                   3,
                   1,
                   9 | 1 << 10,
                   0,
                   4 | 1 << 29,
                   1 << 10,
                   8,
                   2 | 9 << 7,
                   0,
                   0}),
            expected);
}

TEST(Markers, LabelsMayHaveAnExactOrAPaddedLength) {
  const std::vector<Marker> expected = {Label{Label::Action::kPush, "abcde"}, Label{Label::Action::kInsert, "abcde"},
                                        Label{Label::Action::kPush, ""}, Label{Label::Action::kPop, ""}};
  EXPECT_EQ(parse({5 | 2 << 12, 5, 0x64636261, 0x78787865, 5, 8, 0x64636261, 0x65, 5 | 2 << 12, 0, 5 | 1 << 12}),
            expected);
}

TEST(Markers, ExtraWordsAreSkipped) {
  EXPECT_EQ(parse({6 | 2 << 4, 7, 7, 8}), (std::vector<Marker>{ApiCall{}, Present{}}));
}

TEST(Markers, UnknownKindsAndHugeLabelsAreReported) {
  EXPECT_EQ(parse({7, 5, 0xFFFFFFFF, 8}), (std::vector<Marker>{Unknown{7}, Unknown{5}, Present{}}));
}

TEST(Markers, ResetDropsAPartialMarker) {
  Parser parser;
  EXPECT_FALSE(parser.feed(12));
  EXPECT_TRUE(parser.insideMarker());
  parser.reset();
  EXPECT_EQ(parser.feed(8), Marker(Present{}));
}

TEST(Markers, NumbersHaveTheirVulkanNames) {
  EXPECT_EQ(eventName(20), "vkCmdPipelineBarrier");
  EXPECT_EQ(eventName(30 | 1 << 23), "vkCmdTraceRaysKHR");
  EXPECT_EQ(eventName(41), "vkCmdDrawMeshTasksEXT");
  EXPECT_EQ(eventName(0x7FFF), "");
  EXPECT_EQ(apiCallName(5), "vkCmdDrawIndexed");
  EXPECT_EQ(apiCallName(24), "vkCmdPipelineBarrier");
  EXPECT_EQ(apiCallName(38), "vkCmdSetDepthBias");
  EXPECT_EQ(apiCallName(47), "vkCmdDrawMeshTasksEXT");
  EXPECT_EQ(apiCallName(52), "");
  EXPECT_EQ(barrierName(0xC0000001), "Driver barrier");
  EXPECT_TRUE(setsState(43));
  EXPECT_FALSE(setsState(4));
}

}  // namespace
}  // namespace rollscope::markers
