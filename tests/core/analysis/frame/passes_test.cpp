#include <gmock/gmock.h>

#include "tests/core/analysis/frame/frame_packets.h"
#include "tests/support/table_rows.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;

TEST(Passes, OnlyOtherTargetsEndOne) {
  FramePackets frame;
  frame.colour(1).driversDraw().draw().drain().dispatch().add(pm4::Opcode::kClearState, {0}).colour(1).draw();
  frame.dispatch().depth(2).draw().set("CB_COLOR0_VIEW", 1 << 26).draw();
  const TableSource source = sourceOf(frame.load());
  EXPECT_EQ(columnOf("passes", "draws", source), "[3,1,1]");
  EXPECT_EQ(columnOf("passes", "driver_work", source), R"(["colour_rectangle:1",null,null])");
  EXPECT_EQ(columnOf("events", "pass", source), "[0,0,0,0,0,null,1,2]");
  EXPECT_EQ(columnOf("targets", "width", source), "[1024,1024,1024,512,1024]");
}

TEST(Passes, RadeonsisPlaceholderIsNoTarget) {
  FramePackets frame;
  frame.colour(1).depth(2).draw().set("CB_COLOR0_INFO", 4 << 2 | 7 << 8).set("CB_COLOR_CONTROL", 0xCC0000).draw();
  frame.colour(1).draw().set("CB_COLOR0_INFO", 4 << 2 | 7 << 8).draw();
  EXPECT_EQ(columnOf("passes", "draws", sourceOf(frame.load())), "[3,1]");
}

TEST(Passes, APassAndABarrierGoOnInTheNextBlockButNotInTheNextFrame) {
  const Capture capture = loadBatches({batchOf(FramePackets().colour(1).draw().event(pm4::kCsPartialFlush)),
                                       batchOf(FramePackets().drain().draw().event(pm4::kVsPartialFlush)),
                                       batchOf(FramePackets().event(pm4::kPsPartialFlush).draw(), 1)});
  const TableSource source = sourceOf(capture);
  EXPECT_EQ(columnOf("passes", "draws", source), "[2,1]");
  EXPECT_EQ(columnOf("targets", "pass", source), "[0,1]");
  EXPECT_EQ(columnOf("barriers", "actions", source), R"(["flush_cb flush_db wait_cs wait_eop","wait_vs","wait_ps"])");
  EXPECT_EQ(columnOf("barriers", "after_draws", source), "[1,2,2]");
}

TEST(Passes, APassIsAScopeAndHasItsOwnCausesAndWhatIf) {
  FramePackets frame;
  frame.colour(1).draw();
  for (int draw = 0; draw < 20; ++draw) {
    frame.set("DB_DEPTH_CONTROL", 0x16).set("PA_SU_SC_MODE_CNTL", draw % 2).colour(2).draw();
  }
  frame.colour(3).draw().set("PA_SU_LINE_CNTL", 8).draw().set("PA_SU_LINE_CNTL", 8).draw();
  TableSource source = sourceOf(frame.load());
  EXPECT_EQ(columnOf("passes", "rolls", source), "[0,20,3]");
  EXPECT_EQ(columnOf("passes", "redundant", source), "[0,0,1]");
  EXPECT_EQ(columnOf("passes", "rolls_if_sorted", source), "[0,2,3]");
  const auto passes = rowsOf("passes", source);
  EXPECT_GT(passes[1]["saved_if_sorted_ns"], 0);

  source.scope.pass = 1;
  EXPECT_EQ(source.needReport()->counts.rolls, 20U);
  EXPECT_EQ(source.needReport()->sort_by_state->rolls, 2U);
  EXPECT_EQ(rowsOf("passes", source), nlohmann::json::array({passes[1]}));
  source.scope.pass = 3;
  EXPECT_THAT(checkScope(source.scope, analyze(*source.capture, {}, source.scope)).error().message,
              HasSubstr("pass 3"));
}

TEST(Barriers, AWaitOnOtherMemoryIsNoWaitForThePipe) {
  FramePackets frame;
  frame.draw().drain().draw().add(pm4::Opcode::kWaitRegMem, {0x13, 0x2000, 0, 1, ~0U, 4}).draw();
  frame.dispatch().event(pm4::kCsPartialFlush).dispatch();
  const TableSource source = sourceOf(frame.load());
  EXPECT_EQ(columnOf("barriers", "waits", source), R"(["end of pipe","compute shaders"])");
  EXPECT_EQ(source.needReport()->counts.barriers, 2U);
}

TEST(Barriers, NameTheCallBehindThemAndTheWorkThatItBrought) {
  FramePackets frame;
  const std::uint32_t first = frame.colour(1).draw().size();
  const std::uint32_t end = frame.drain().driversDraw().size();
  rscap::Batch batch = batchOf(frame.event(pm4::kPsPartialFlush).draw());
  batch.commands = {.kind = {EventKind::kBarrier}, .name = {1}, .first_word = {first}, .end_word = {end}};
  const TableSource source = sourceOf(loadBatches({batch}, {.strings = {"vkCmdPipelineBarrier"}}));
  EXPECT_EQ(columnOf("barriers", "call", source), R"(["vkCmdPipelineBarrier","vkCmdPipelineBarrier"])");
  EXPECT_EQ(columnOf("barriers", "driver_work", source), "[1,0]");
}

}  // namespace
}  // namespace rollscope::test
