#include <gmock/gmock.h>

#include "core/analysis/compare/budget.h"
#include "core/analysis/compare/diff.h"
#include "tests/support/captures.h"

namespace rollscope::test {
namespace {

std::string rollingDraws(int pairs) {
  return repeated("SET_CONTEXT_REG CB_TARGET_MASK=1; DRAW_INDEX_2; SET_CONTEXT_REG CB_TARGET_MASK=2; DRAW_INDEX_2\n",
                  pairs);
}

Report timedRun(std::int64_t ns, bool wrong) {
  const Rule* const rule = findRule("wrong-result");
  Report report{.frames = {{FrameCounts{.events = 1, .measured_ns = ns}}}, .rules = {{rule, Coverage::kChecked}}};
  if (wrong) {
    report.findings.push_back({rule});
  }
  return report;
}

TEST(Diff, ACaptureDiffersFromItselfInNothing) {
  std::mt19937 random(3);
  const std::string listing = randomListing(random);
  const Diff diff = compare(reportOn(listing), reportOn(listing));
  EXPECT_EQ(diff.outcome, Outcome::kSame);
  EXPECT_TRUE(diff.causes.empty() && diff.new_findings.empty() && diff.fixed_findings.empty());
}

TEST(Diff, NamesTheStateThatRollsMore) {
  const Diff diff = compare(reportOn(rollingDraws(2)), reportOn(rollingDraws(5)));
  EXPECT_EQ(diff.outcome, Outcome::kRegression);
  ASSERT_EQ(diff.causes.size(), 1U);
  EXPECT_EQ(diff.causes[0].name, "colorWriteMask");
  EXPECT_EQ(diff.causes[0].after.rolls - diff.causes[0].before.rolls, 6U);
  EXPECT_EQ(compare(reportOn(rollingDraws(5)), reportOn(rollingDraws(2))).outcome, Outcome::kImprovement);
}

TEST(Diff, CorrectnessComesBeforeTime) {
  const Diff faster_and_wrong = compare(timedRun(1000, false), timedRun(100, true));
  EXPECT_EQ(faster_and_wrong.outcome, Outcome::kRegression);
  EXPECT_THAT(faster_and_wrong.summary, testing::HasSubstr("faster, but wrong"));
  EXPECT_EQ(compare(timedRun(100, true), timedRun(1000, false)).outcome, Outcome::kImprovement);
  EXPECT_EQ(compare(timedRun(1000, true), timedRun(100, true)).outcome, Outcome::kChanged);
  EXPECT_EQ(compare(timedRun(1000, false), timedRun(100, false)).outcome, Outcome::kImprovement);
  EXPECT_EQ(compare(timedRun(1000, false), timedRun(1010, false)).outcome, Outcome::kChanged);
}

Report racing(const std::vector<const char*>& pipelines, Coverage coverage = Coverage::kChecked,
              const char* id = "workgroup-race") {
  Report report = timedRun(1000, false);
  report.rules.insert(report.rules.end(),
                      {{findRule("workgroup-race"), coverage}, {findRule("possible-race"), Coverage::kChecked}});
  for (const char* pipeline : pipelines) {
    report.findings.push_back({findRule(id), {pipeline}});
  }
  return report;
}

TEST(Diff, AFindingIsGoneOnlyIfItWasLookedFor) {
  EXPECT_EQ(compare(racing({"a"}), racing({})).fixed_findings.size(), 1U);
  for (const Coverage coverage : {Coverage::kUnchecked, Coverage::kPartly}) {
    const Diff diff = compare(racing({"a"}), racing({}, coverage));
    EXPECT_TRUE(diff.fixed_findings.empty());
    EXPECT_EQ(diff.unchecked_findings.size(), 1U);
    EXPECT_EQ(diff.outcome, Outcome::kChanged);
  }
}

TEST(Diff, ASecondRacingPipelineIsNew) {
  const Diff diff = compare(racing({"a"}), racing({"a", "b"}));
  EXPECT_EQ(diff.outcome, Outcome::kRegression);
  ASSERT_EQ(diff.new_findings.size(), 1U);
  EXPECT_EQ(diff.new_findings[0].subject(), "b");
}

TEST(Diff, AHintThatIsNowProvedIsNotGone) {
  const Diff diff = compare(racing({"a"}, Coverage::kUnchecked, "possible-race"), racing({"a"}));
  EXPECT_TRUE(diff.fixed_findings.empty());
  EXPECT_EQ(diff.new_findings.size(), 1U);
}

Report timedFrames(const std::vector<std::int64_t>& times_ns) {
  Report report{.counts = {.frames = times_ns.size()}};
  for (const std::int64_t ns : times_ns) {
    report.frames.push_back(
        {FrameCounts{.frame = static_cast<std::uint32_t>(report.frames.size()), .events = 1, .measured_ns = ns}});
  }
  return report;
}

Report noisyFrames(std::mt19937& random, double mean_ns) {
  std::vector<std::int64_t> times_ns{static_cast<std::int64_t>(mean_ns) * static_cast<std::int64_t>(1 + random() % 20)};
  for (int frame = 1; frame < 30; ++frame) {
    times_ns.push_back(std::llround(std::normal_distribution(mean_ns, mean_ns * 0.04)(random)) *
                       (random() % 40 == 0 ? 5 : 1));
  }
  return timedFrames(times_ns);
}

TEST(Diff, NoiseWarmUpAndHitchesAreNoChangeButASlowerFrameIs) {
  std::mt19937 random(11);
  for (int round = 0; round < 100; ++round) {
    const Report before = noisyFrames(random, 1e6);
    ASSERT_EQ(compare(before, noisyFrames(random, 1e6)).outcome, Outcome::kChanged) << round;
    const Report slower = noisyFrames(random, 1.4e6);
    ASSERT_EQ(compare(before, slower).outcome, Outcome::kRegression) << round;
    ASSERT_EQ(compare(slower, before).outcome, Outcome::kImprovement) << round;
    ASSERT_EQ(compare(before, slower, 0.9).outcome, Outcome::kChanged) << round;
  }
}

TEST(Diff, SaysHowSureItIs) {
  const Report steady = timedFrames({900, 100, 101, 100, 102, 100, 101, 100});
  EXPECT_EQ(compare(steady, timedFrames({900, 150, 151, 150, 152, 150, 151, 150})).confidence, Confidence::kHigh);
  EXPECT_EQ(compare(timedFrames({100}), timedFrames({150})).confidence, Confidence::kLow);
  EXPECT_EQ(compare(timedFrames({100}), timedFrames({110})).outcome, Outcome::kChanged);
  const Diff overlapping = compare(timedFrames({0, 60, 140, 80, 120, 100}), timedFrames({0, 70, 150, 90, 130, 110}));
  EXPECT_EQ(overlapping.outcome, Outcome::kChanged);
  EXPECT_EQ(overlapping.confidence, Confidence::kLow);
}

TEST(Diff, MoreFramesOfTheSameAreNoRegression) {
  const auto frames = [](std::uint32_t count) {
    return reportOn(nativeFile([&](rscap::RecordSink& sink) {
      sink.add(rscap::Info{.gpu = "vega10"});
      for (std::uint32_t frame = 0; frame < count; ++frame) {
        sink.add(rscap::Batch{.frame = frame, .packets = packetsOf(rollingDraws(500))});
      }
    }));
  };
  const Diff diff = compare(frames(3), frames(6));
  EXPECT_EQ(diff.after.rolls, 5999U);
  EXPECT_EQ(diff.outcome, Outcome::kChanged);
  EXPECT_TRUE(diff.causes.empty());
}

TEST(Budget, FailsAtOneRollTooMany) {
  const Capture capture = loadContents(rollingDraws(5));
  const Report report = analyze(capture);
  EXPECT_TRUE(checkBudget({.max_rolls = 9, .max_redundant_rolls = 0}, report).exceeded.empty());
  EXPECT_THAT(checkBudget({.max_rolls = 8}, report).exceeded,
              testing::ElementsAre("frame 0 has 9 rolls, over the budget of 8"));
}

TEST(Budget, NeverPassesOnAnIncompleteCaptureOrAnUnknownCount) {
  const Capture cut = loadContents(rollingDraws(1) + "oops");
  EXPECT_EQ(checkBudget({.max_rolls = 99}, analyze(cut)).undecided.size(), 1U);
  EXPECT_TRUE(checkBudget({}, analyze(cut)).undecided.empty());
  EXPECT_EQ(checkBudget({.max_rolls = 99, .fail_on = {findRule("context-starvation"), findRule("wrong-result")}},
                        timedRun(1, false))
                .undecided.size(),
            2U);
}

}  // namespace
}  // namespace rollscope::test
