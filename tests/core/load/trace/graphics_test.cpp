#include <gmock/gmock.h>

#include "core/analysis/analyzer.h"
#include "core/analysis/rolls/draw_state.h"
#include "core/model/thread_trace.h"
#include "core/output/json_report.h"
#include "core/output/text_page.h"
#include "tests/core/load/trace/loading.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"
#include "tests/support/trace/stream_builder.h"
#include "tests/support/trace/synthetic_frame.h"

namespace rollscope {
namespace {

using test::Container;
using test::FrameSpec;
using test::StreamBuilder;
using testing::ElementsAre;
using testing::HasSubstr;

class SyntheticGraphics : public testing::TestWithParam<std::tuple<Container, sqtt::Generation>> {
 protected:
  void open(FrameSpec spec) {
    spec.generation = std::get<1>(GetParam());
    frame = test::simulateFrame(spec);
    openProfile(frame.profile);
  }

  void open(const StreamBuilder& stream) { openProfile({.streams = {stream.build()}}); }

  void openProfile(const test::ProfileSpec& profile) {
    capture = test::loadText(test::buildProfile(profile, std::get<0>(GetParam()))).value();
    report = analyze(capture);
  }

  static StreamBuilder newStream() { return StreamBuilder(std::get<1>(GetParam())); }
  const Block& block() const { return *capture.blocks.at(0); }
  Starvation starvation() const { return report.starvation.value_or(Starvation{.verdict = Verdict::kAtRisk}); }

  void expectWithheld(const char* reason) const {
    EXPECT_FALSE(report.starvation);
    EXPECT_THAT(report.no_verdict_reason, HasSubstr(reason));
    EXPECT_EQ(report.find("context-starvation"), nullptr);
    EXPECT_THAT(test::checkedRules(report), testing::Not(testing::Contains("context-starvation")));
    EXPECT_THAT(pageText(reportPage(capture, report), false), HasSubstr("The verdict is withheld"));
    const std::string json = reportJson(capture, report);
    EXPECT_THAT(json, HasSubstr(R"("starvation":null,"no_verdict_reason":"The verdict is withheld)"));
    EXPECT_THAT(json, testing::AllOf(HasSubstr(R"("lost_cycles":null)"),
                                     testing::Not(testing::ContainsRegex(R"("lost_cycles":[0-9])"))));
  }

  test::SyntheticFrame frame;
  Capture capture;
  Report report;
};

INSTANTIATE_TEST_SUITE_P(Formats, SyntheticGraphics,
                         testing::Values(std::tuple(Container::kLegacy, sqtt::Generation::kGfx10),
                                         std::tuple(Container::kLegacy, sqtt::Generation::kGfx11),
                                         std::tuple(Container::kRdf, sqtt::Generation::kGfx11),
                                         std::tuple(Container::kRdfCompressed, sqtt::Generation::kGfx12)));

TEST_P(SyntheticGraphics, TinyDrawsInAContextEachAreStarved) {
  open(FrameSpec{});
  EXPECT_TRUE(capture.complete());
  EXPECT_EQ(std::tuple(report.counts.draws, report.counts.rolls, report.counts.redundant_rolls, report.counts.waves,
                       report.counts.submits),
            std::tuple(200U, 199U, 0U, 800U, 1U));
  EXPECT_EQ(report.contexts.value_or(Contexts{}).basis, Basis::kMeasured);
  EXPECT_THAT(report.contexts.value_or(Contexts{}).draws, ElementsAre(0, 29, 29, 29, 29, 28, 28, 28));
  EXPECT_EQ(starvation().verdict, Verdict::kStarved);
  EXPECT_EQ(starvation().light.stalls, frame.stalls);
  EXPECT_EQ(starvation().light.stall_cycles, frame.stall_cycles);
  EXPECT_EQ(starvation().light.lost_cycles, frame.stall_cycles);
  EXPECT_EQ(starvation().light, starvation().heavy);
  EXPECT_EQ(std::tuple(block().observed->stalls.at(0).event, block().observed->stalls.at(0).blocker), std::tuple(7, 0));
  EXPECT_EQ(std::tuple(capture.trace->checks.write_ids.tried, capture.trace->checks.bank_reuse.tried),
            std::tuple(199, 193));
}

TEST_P(SyntheticGraphics, StallsBehindLargeDrawsAreHarmless) {
  open({.draws = 40, .waves_per_draw = 32, .draw_cycles = 20'000});
  EXPECT_EQ(starvation().verdict, Verdict::kOk);
  EXPECT_EQ(starvation().light.stalls, 33);
  EXPECT_EQ(starvation().light.stall_cycles, frame.stall_cycles);
  EXPECT_EQ(starvation().light.lost_cycles, 0);
}

TEST_P(SyntheticGraphics, TimeIsLostOnlyBelowAQuarterOfTheSlots) {
  open({.draws = 20, .waves_per_draw = 16, .draw_cycles = 20'000});
  EXPECT_EQ(starvation().light.lost_cycles, 0);
  open({.draws = 20, .waves_per_draw = 15, .draw_cycles = 20'000});
  EXPECT_EQ(starvation().light.lost_cycles, frame.stall_cycles);
}

TEST_P(SyntheticGraphics, BatchedDrawsNeverStall) {
  open({.draws_per_context = 40});
  EXPECT_EQ(report.counts.rolls, 4U);
  EXPECT_EQ(starvation().verdict, Verdict::kOk);
  EXPECT_EQ(starvation().light.stalls, 0);
}

TEST_P(SyntheticGraphics, BanksMayComeInAnyOrderWithOneLeftOut) {
  open({.banks = {1, 4, 3, 0, 7, 5}, .reports_context_ends = false});
  EXPECT_EQ(starvation().light.stall_cycles, frame.stall_cycles);
  EXPECT_GT(frame.stall_cycles, 0);
}

TEST_P(SyntheticGraphics, WritesWithAnotherContextIdWithholdTheVerdict) {
  open({.mistags_writes = true});
  expectWithheld("context IDs on register writes disagree with 199 draws, first at event 1");
}

TEST_P(SyntheticGraphics, ABankReusedUnderItsWavesWithholdsTheVerdict) {
  open({.draw_cycles = 5000, .waits_for_banks = false});
  expectWithheld("a bank is reused while its waves run at 193 draws, first at event 7");
}

TEST_P(SyntheticGraphics, DrawsWithoutWavesWithholdTheVerdict) {
  open({.waves_per_draw = 0});
  expectWithheld("no wave in the trace belongs to a draw");
}

TEST_P(SyntheticGraphics, WavesFindTheirDrawThoughTheCommandProcessorRunsAhead) {
  for (const test::Syncs syncs : {test::Syncs::kLeading, test::Syncs::kFollowing}) {
    open({.draws = 30, .draw_cycles = 1000, .syncs = syncs});
    EXPECT_EQ(capture.trace->approximate_waves, 0);
    for (std::size_t draw = 0; draw < 30; ++draw) {
      EXPECT_EQ(block().observed->start.at(draw), frame.draw_starts[draw]);
      EXPECT_EQ(block().events.duration_ns.at(draw), 500);
      EXPECT_EQ(capture.trace->events[draw].waves, 4);
    }
  }
  open({.draws = 30, .syncs = test::Syncs::kNone});
  EXPECT_EQ(capture.trace->approximate_waves, 120);
}

TEST_P(SyntheticGraphics, ARollHasItsRegistersCallsLabelAndPipeline) {
  open({.draws = 3});
  const auto detail = rollDetail(block(), 1, capture.gpu->family);
  ASSERT_EQ(detail.size(), 1);
  EXPECT_EQ(detail[0].values, (pm4::RegisterWrite{test::SyntheticFrame::kDepthControl, 0x76, 0x72}));
  const rscap::Commands& events = block().events;
  EXPECT_EQ(capture.names.text(events.name[1]), "vkCmdDrawIndexed");
  EXPECT_EQ(capture.names.text(events.calls[1]), "vkCmdSetDepthBias");
  EXPECT_EQ(capture.names.labelPath(events.label[1]), "Opaque");
  EXPECT_EQ(capture.names.pipelineName(events.pipeline[1]), "Stone");
  EXPECT_EQ(events.size_x[1], 36);
  EXPECT_EQ(std::tuple(block().ranges.at(0).first_command, block().ranges.at(0).end_command), std::tuple(0, 3));
  open({.draws = 3, .rewrites_same_value = true});
  EXPECT_EQ(report.counts.redundant_rolls, 2U);
}

TEST_P(SyntheticGraphics, MarkersAndDrawsNeedNotMatchOneToOne) {
  StreamBuilder stream = newStream();
  stream.marker({1 << 7, 0, 0}).draw(1).draw(1).marker({6 | 1 << 27});  // a multi-draw
  stream.marker({2 << 7, 0, 1, 6 | 1 << 27});                           // an indirect draw of nothing
  stream.draw(2);                                                       // unmarked, and rolled with no write
  stream.marker({15 << 7, 0, 2}).dispatch(0);                           // a clear, done by a dispatch
  open(stream);
  std::vector<std::string> names;
  for (const StringId name : block().events.name) {
    names.emplace_back(capture.names.text(name));
  }
  EXPECT_THAT(names, ElementsAre("vkCmdDrawIndexed", "vkCmdDrawIndexed", "Draw", "vkCmdClearColorImage"));
  EXPECT_EQ(std::tuple(report.counts.rolls, report.counts.redundant_rolls, report.counts.dispatches),
            std::tuple(1U, 0U, 1U));
}

TEST_P(SyntheticGraphics, AWaitInsideABarrierIsNoStall) {
  for (const bool barrier : {false, true}) {
    StreamBuilder stream = newStream();
    stream.draw(1).at(5).waveStart({}, 0).at(9000).waveEnd({}).at(10).draw(2);
    stream.at(20).marker({barrier ? 3U : 9U, 1}).at(9000).write(0xA200, 1, 1).marker({4 | 1 << 29, 0}).draw(1);
    open(stream);
    EXPECT_EQ(starvation().light.stall_cycles, barrier ? 0 : 8980);
    EXPECT_EQ(report.counts.barriers, barrier ? 1U : 0U);
  }
}

TEST_P(SyntheticGraphics, TheProgramsFirstDrawEndsABarrierWhoseEndComesLate) {
  StreamBuilder stream = newStream();
  stream.marker({3, 1}).marker({9 | 1 << 7, 0}).marker({26 << 7, 0, 0}).at(100).draw(1);  // a layout transition
  stream.marker({6 | 4 << 7}).marker({26 << 7, 0, 1}).at(600).draw(1).at(9000).marker({4, 0});
  open(stream);
  EXPECT_EQ(block().events.duration_ns.at(0), 300);
}

TEST_P(SyntheticGraphics, OnlyAWaitForPixelsOrForTheEndOfThePipeIsAWaitForIdle) {
  for (const std::uint32_t bit : {27U, 28U, 29U, 30U}) {
    open(newStream().draw(1).marker({3, 1}).marker({4 | 1U << bit, 0}).draw(2));
    EXPECT_EQ(block().has(2, kAfterIdle), bit % 2 == 1) << bit;
  }
}

TEST_P(SyntheticGraphics, ADrawsSizeMayComeInTwoWritesOfUserData) {
  open(newStream().write(0xC347, 0xF | 4 << 4).write(0xC347, 0x1F).draw(1).draw(1));
  EXPECT_EQ(std::tuple(block().events.size_x.at(0), block().events.size_y.at(0)), std::tuple(0x1F, 4));
  EXPECT_TRUE(block().has(1, rscap::kSizeUnknown));
}

TEST(RadvBarriers, ALateEndMarkerHidesNoStall) {
  const auto lost = [](const char* name) {
    return analyze(loadCapture(test::sourcePath("tests/fixtures/radv") / name).value())
        .starvation.value_or(Starvation{})
        .light.lost_cycles;
  };
  EXPECT_GT(lost("barrier-ends-early.att.zst"), 200'000);
  EXPECT_EQ(lost("barrier-ends-late.att.zst"), lost("barrier-ends-early.att.zst"));
}

TEST_P(SyntheticGraphics, MarkersResumeAfterLostPackets) {
  StreamBuilder stream = newStream();
  stream.marker({1 << 7}).losePackets().marker({5 | 2 << 12}).draw(1).issueEvent(0x35).marker({2 << 7, 0, 1}).draw(1);
  open(stream);
  EXPECT_EQ(capture.names.text(block().events.name.at(1)), "vkCmdDrawIndirect");
  ASSERT_NE(report.find("damaged-capture"), nullptr);
  EXPECT_THAT(report.find("damaged-capture")->message, HasSubstr("dropped trace packets"));
}

TEST(SyntheticFrames, APipelineThatRunsInSeveralIsOnePipeline) {
  const test::TempFolder folder;
  const std::string stream = test::simulateFrame({.draws = 3}).profile.streams[0];
  folder.write("a_se0.att", stream);
  folder.write("b_se0.att", stream);
  const Report report = analyze(loadCapture(folder.path()).value());
  ASSERT_EQ(report.pipelines.size(), 1U);
  EXPECT_EQ(report.pipelines[0].draws, 6U);
}

TEST(SyntheticLongFrame, RegisterValuesAndStallsCarryAcrossBlocks) {
  const auto frame = test::simulateFrame({.draws = 45'000, .waves_per_draw = 1});
  const Capture capture = test::loadText(frame.profile.streams[0], "long.att").value();
  ASSERT_EQ(capture.blocks.size(), 2);
  EXPECT_NE(rollDetail(*capture.blocks[1], 0, Family::kGfx11).at(0).values.before, pm4::kUnknownValue);
  EXPECT_EQ(analyze(capture).starvation.value_or(Starvation{}).light.stall_cycles, frame.stall_cycles);
}

}  // namespace
}  // namespace rollscope
