#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "core/analysis/rolls/scheduler.h"
#include "tests/support/captures.h"

namespace rollscope::test {
namespace {

std::string contexts(int count, int draws_each, int cycles) {
  return repeated("SET_CONTEXT_REG\n" + repeated(fmt::format("DRAW_INDEX_2 cycles={}\n", cycles), draws_each), count);
}

void expectRun(const std::string& listing, RunTotals totals, Verdict verdict) {
  const Starvation starvation = reportOn(listing).starvation.value();
  EXPECT_EQ(starvation.light, totals);
  EXPECT_EQ(starvation.heavy, totals);
  EXPECT_EQ(starvation.verdict, verdict);
}

Schedule scheduleOf(const std::string& listing, Run run = Run::kLight, const std::string& name = "a.gfx9") {
  const Capture capture = loadContents(listing, name);
  return *Scheduler({}, run).next(capture, *capture.blocks.at(0));
}

TEST(StallModel, TheWorkedCasesComeOutToTheCycle) {
  expectRun(contexts(1, 2, 100) + contexts(1, 3, 100), {2500, 0, 0, 0}, Verdict::kOk);
  expectRun(contexts(8, 1, 100), {4200, 1, 1750, 1400}, Verdict::kOk);
  expectRun(contexts(1000, 1, 100), {300'800, 993, 248'750, 198'800}, Verdict::kStarved);
  expectRun(contexts(1000, 1, 5000), {5'002'000, 993, 4'917'050, 0}, Verdict::kOk);
  expectRun(contexts(10, 100, 100), {102'000, 0, 0, 0}, Verdict::kOk);
}

TEST(StallModel, AStallNamesTheLastDrawOfTheContextThatHeldTheBank) {
  const Schedule schedule = scheduleOf(contexts(1, 3, 100) + contexts(7, 1, 100));
  ASSERT_EQ(schedule.stalls.size(), 1U);
  EXPECT_EQ(schedule.stalls[0].event, 9U);
  EXPECT_EQ(schedule.stalls[0].blocker, 2U);
  EXPECT_EQ(schedule.stalls[0].end, 2300);
}

TEST(StallModel, Gfx103LeavesBankTwoEmpty) {
  EXPECT_EQ(scheduleOf(contexts(7, 1, 1) + "DISPATCH_DIRECT", Run::kLight, "a.gfx10.3").bank,
            (std::vector<std::uint8_t>{1, 3, 4, 5, 6, 7, 1, 0}));
}

TEST(StallModel, AWaitForIdleIsABarriersCostAndNoStall) {
  const Report report =
      reportOn(contexts(7, 1, 100) + "WAIT_REG_MEM\nEVENT_WRITE PS_PARTIAL_FLUSH\n" + contexts(1, 1, 100));
  EXPECT_EQ(report.starvation->light, (RunTotals{4800, 0, 0, 0}));
  EXPECT_EQ(report.counts.barriers, 1U);
  EXPECT_EQ(report.counts.rolls_after_idle, 1U);
}

TEST(StallModel, WorkFollowsTrianglesOrTheScissoredArea) {
  const std::string listing =
      "DRAW_INDEX_2 indices=1200 instances=2\nDRAW_INDIRECT\nDISPATCH_DIRECT groups=4,3,2\n"
      "SET_CONTEXT_REG PA_SC_WINDOW_SCISSOR_BR=0x00800100 PA_SC_VPORT_SCISSOR_0_TL=0x80 "
      "PA_SC_VPORT_SCISSOR_0_BR=0x10001000\nDRAW_INDEX_2 indices=3\n";
  const auto work = [&](rollscope::Run run) {
    Schedule schedule = scheduleOf(listing, run);
    std::transform(schedule.end.begin(), schedule.end.end(), schedule.start.begin(), schedule.end.begin(),
                   std::minus());
    return schedule.end;
  };
  EXPECT_EQ(work(Run::kLight), (std::vector<std::int64_t>{200, 1, 24, 1}));
  EXPECT_EQ(work(Run::kHeavy), (std::vector<std::int64_t>{32'400, 32'400, 24, 256}));
}

TEST(StallModel, MoreBanksNeverLoseMore) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    const Capture capture = loadContents(randomListing(random));
    std::int64_t lost = std::numeric_limits<std::int64_t>::max();
    for (const std::uint32_t banks : {1, 2, 3, 5, 6, 7, 12, 500}) {
      const std::int64_t now_lost = analyze(capture, {.banks = banks}).starvation->light.lost_cycles;
      EXPECT_LE(now_lost, lost) << seed;
      lost = now_lost;
    }
    EXPECT_EQ(lost, 0);
  }
}

TEST(StallModel, NoBankServesTwoContextsAtOnce) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    const Capture capture = loadContents(randomListing(random));
    const Block& block = *capture.blocks.at(0);
    Scheduler scheduler({});
    Schedule schedule = *scheduler.next(capture, block);
    schedule.contexts.push_back(scheduler.openContext().value());
    std::map<int, std::int64_t> free_from;
    for (const ContextSpan& span : schedule.contexts) {
      EXPECT_GE(span.open, std::exchange(free_from[span.bank], span.retire)) << seed;
    }
    std::size_t context = 0;
    for (std::size_t row = 0; row < block.size(); ++row) {
      context += static_cast<std::size_t>(block.has(row, kRolled));
      const ContextSpan& span = schedule.contexts.at(context);
      EXPECT_TRUE(!block.isDraw(row) || (schedule.bank[row] == span.bank && schedule.start[row] >= span.open &&
                                         schedule.end[row] < span.retire));
    }
  }
}

TEST(StallModel, CuttingAFrameIntoBlocksChangesNothing) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const std::vector<std::string> parts{randomListing(random), randomListing(random), randomListing(random)};
    const Report whole = reportOn(parts[0] + parts[1] + parts[2]);
    const Report cut = reportOn(nativeFile([&](rscap::RecordSink& sink) {
      for (const std::string& part : parts) {
        sink.add(rscap::Batch{.packets = packetsOf(part)});
      }
    }));
    EXPECT_EQ(cut.counts.redundant_rolls, whole.counts.redundant_rolls);
    EXPECT_EQ(cut.starvation->light, whole.starvation->light);
    EXPECT_EQ(cut.starvation->heavy, whole.starvation->heavy);
    EXPECT_EQ(cut.contexts->draws, whole.contexts->draws);
  }
}

TEST(StallModel, ACapturesVerdictIsItsWorstFrames) {
  const Report report = reportOn(nativeFile([&](rscap::RecordSink& sink) {
    std::uint32_t frame = 0;
    for (const int draws : {10, 1000, 2000, 10}) {
      sink.add(rscap::Batch{.frame = frame++, .packets = packetsOf(contexts(draws, 1, 100))});
    }
  }));
  EXPECT_EQ(report.starvation->verdict, Verdict::kStarved);
  EXPECT_EQ(report.starvation->worst_frame, 2U);
  EXPECT_EQ(report.starvation->frames_with_verdict, 2U);
  EXPECT_EQ(report.frames[1].light.lost_cycles, 198'800);
  EXPECT_EQ(report.find("context-starvation")->events.at(0), 1017U);
}

}  // namespace
}  // namespace rollscope::test
