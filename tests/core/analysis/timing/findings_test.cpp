#include <cmath>

#include "tests/support/files.h"
#include "tests/support/measured_frames.h"
#include "tests/support/tables.h"

namespace rollscope::test {
namespace {

using compute::ResultCheck;
using testing::Contains;
using testing::HasSubstr;

bool finds(const MeasuredFrames& frames, std::string_view id) { return analyze(frames.load()).find(id) != nullptr; }

const Fact& factAt(const Fact::Group& group, std::string_view key) {
  return *std::find_if(group.begin(), group.end(), [&](const Fact& fact) { return fact.key == key; });
}

TEST(SubmitPerDispatch, NeedsTwentyInOneFrame) {
  EXPECT_TRUE(finds({{repeated("S|a", 20)}}, "submit-per-dispatch"));
  EXPECT_FALSE(finds({{repeated("S|a", 19)}}, "submit-per-dispatch"));
  EXPECT_FALSE(finds({std::vector<std::string>(100, "Sa")}, "submit-per-dispatch"));
}

TEST(SubmitPerDispatch, SparesLongDispatchesAndSubmissionsWithOtherWork) {
  EXPECT_FALSE(finds({.scripts = {repeated("Sa", 50)}, .dispatch_ns = 5'000'000}, "submit-per-dispatch"));
  EXPECT_FALSE(finds({{repeated("SDa", 50)}}, "submit-per-dispatch"));
  EXPECT_FALSE(finds({{repeated("SD", 50)}}, "submit-per-dispatch"));
}

TEST(SubmitPerDispatch, DescribesTheWorstFrameAndWarnsAgainstTheShaderLoop) {
  const Report report = analyze(MeasuredFrames{{repeated("Sa", 30), repeated("Sb", 50), "Sa"}}.load());
  const Finding& finding = *report.find("submit-per-dispatch");
  EXPECT_THAT(finding.message, HasSubstr("50 submissions in the worst of 2 such frames"));
  EXPECT_THAT(finding.message, HasSubstr("'b'"));
  EXPECT_THAT(finding.message, HasSubstr("100 µs of CPU time"));
  EXPECT_THAT(finding.remedy, HasSubstr("removes the ordering between workgroups"));
  EXPECT_EQ(finding.events.front(), 30);
}

TEST(TinyDispatches, AreManySmallAndBetweenBarriers) {
  const std::vector<std::string> many{"S" + repeated("a|", 100)};
  EXPECT_TRUE(finds({many}, "tiny-dispatches"));
  EXPECT_TRUE(finds({.scripts = many, .dispatch_ns = 80'000}, "tiny-dispatches"));  // few threads
  EXPECT_TRUE(finds({.scripts = many, .workgroups = 100'000}, "tiny-dispatches"));  // little time
  EXPECT_FALSE(finds({.scripts = many, .dispatch_ns = 80'000, .workgroups = 100'000}, "tiny-dispatches"));
  EXPECT_FALSE(finds({{"S" + repeated("a|", 99)}}, "tiny-dispatches"));
  EXPECT_FALSE(finds({{"S" + repeated("a", 500)}}, "tiny-dispatches"));
}

TEST(WrongResult, ComesFromAFailedCheckAndPointsAtItsFrame) {
  const Report report = analyze(MeasuredFrames{.scripts = {"Sa", "S|a", "Sa"},
                                               .extensions = {{attached(ResultCheck{"sum", 1, 1})},
                                                              {attached(ResultCheck{"sum", 3, 1})},
                                                              {attached(ResultCheck{"sum", 2, 1})}}}
                                    .load());
  const Finding& finding = *report.find("wrong-result");
  EXPECT_EQ(finding.message, "Its check 'sum' failed 2 of 3 times, first in frame 1 (error 3.0e+00, limit 1.0e+00).");
  EXPECT_THAT(finding.events, testing::ElementsAre(2, 3));
}

TEST(WrongResult, NotANumberFails) {
  EXPECT_TRUE(
      finds({.scripts = {"Sa"}, .extensions = {{attached(ResultCheck{"sum", std::nan(""), 1})}}}, "wrong-result"));
}

TEST(WrongResult, IsUnknownWithoutChecks) {
  EXPECT_THAT(test::checkedRules(analyze(MeasuredFrames{{"Sa"}}.load())), testing::Not(Contains("wrong-result")));
  const Report passed =
      analyze(MeasuredFrames{.scripts = {"Sa"}, .extensions = {{attached(ResultCheck{"sum", 0, 1})}}}.load());
  EXPECT_THAT(test::checkedRules(passed), Contains("wrong-result"));
  EXPECT_EQ(passed.find("wrong-result"), nullptr);
}

TEST(BundledWaveCaptures, TellTheStoryOfTheDocs) {
  const std::pair<std::string, std::vector<std::string>> stories[] = {
      {"submit-per-step", {"submit-per-dispatch"}},
      {"barriers", {"tiny-dispatches"}},
      {"no-barriers", {"wrong-result", "missing-barrier"}},
      {"shader-loop", {"wrong-result", "possible-race"}},
      {"tiled", {}}};
  for (const auto& [variant, expected] : stories) {
    const Capture capture = loadCapture(sourcePath("resources/samples/wave-" + variant + ".rscap")).value();
    std::vector<std::string> found;
    for (const Finding& finding : analyze(capture).findings) {
      found.emplace_back(finding.rule->id);
    }
    EXPECT_THAT(found, testing::UnorderedElementsAreArray(expected)) << variant;
    EXPECT_EQ(compute::annotationsOf(capture, 9).charts.size(), 2) << variant;
  }
}

TEST(WrongResult, GivesTheFirstFailureWithItsOwnError) {
  const auto check = [](double error) { return std::vector{attached(annotations::ResultCheck{"norm", error, 0.5})}; };
  const Report report =
      analyze(MeasuredFrames{.scripts = {"Sa", "Sa", "Sa"}, .extensions = {check(0.1), check(2), check(3)}}.load());
  EXPECT_THAT(report.find("wrong-result")->message,
              testing::ContainsRegex("first in frame 1 .error 2.*At worst: error 3"));
  const Report proved = analyze(loadCapture(sourcePath("resources/samples/wave-shader-loop-races.rscap")).value());
  EXPECT_THAT(proved.find("wrong-result")->remedy, testing::Not(testing::HasSubstr("--check-races")));
}

TEST(TimingSection, KeepsBadStampsOutOfTotals) {
  const Report report = analyze(MeasuredFrames{{"Sa!a"}}.load());
  const auto& timing = std::get<Fact::Group>(factAt(report.sections, "timing").value);
  EXPECT_EQ(std::get<std::int64_t>(factAt(timing, "bad_stamps").value), 1);
  const auto& pipelines = std::get<Table>(factAt(timing, "pipelines").value);
  EXPECT_EQ(pipelines.cell(0, pipelines.columnOf("total_ns").value()).number(), 6000);
}

}  // namespace
}  // namespace rollscope::test
