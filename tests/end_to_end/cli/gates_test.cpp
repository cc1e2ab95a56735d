// A gate passes only on what was looked for, in all of a whole capture.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "capture_format/rscap/hazards.h"
#include "capture_format/rscap/hazards_codec.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/measured_frames.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;

std::string samplePath(const char* name) { return sourcePath("resources/samples") / name; }

// A scene, of which one frame came without packets, and many dispatches of unknown size between barriers.
std::string partlyKnownScene() {
  return nativeFile([](rscap::RecordSink& sink) {
    sink.add(rscap::Info{.gpu = "vega10"});
    sink.add(rscap::Batch{.packets = packetsOf("DRAW_INDEX_2\nSET_CONTEXT_REG DB_EQAA=1\nDRAW_INDEX_2\n")});
    rscap::Batch calls{.frame = 1, .submits = {{}}};
    calls.commands.kind = {EventKind::kDraw};
    for (int step = 0; step < 150; ++step) {
      calls.commands.kind.insert(calls.commands.kind.end(), {EventKind::kBarrier, EventKind::kDispatch});
    }
    sink.add(calls);
  });
}

// One dispatch that was checked for races, of a shader that also writes an image.
std::string partlyCheckedKernel() {
  hazards::Execution execution;
  execution.commands.steps = {hazards::Step::kDispatch};
  execution.commands.step_entries = {0};
  execution.commands.dispatches = {{}};
  execution.commands.shaders = {{}};
  execution.commands.shaders[0].summary.traits = spirv::kUsesStorageImages;
  execution.checks = {{}};
  const MeasuredFrames frames{.scripts = {"Sa"}, .extensions = {{hazards::encodeExecution(execution)}}};
  return nativeFile([&](rscap::RecordSink& sink) { frames.write(sink); });
}

struct GateCase {
  std::string file;
  std::set<std::string_view> fail;
  std::set<std::string_view> pass;
  std::set<std::string_view> partly;  // all other rules are unchecked
};

std::vector<GateCase> wholeCaptures(const TempFolder& folder) {
  return {{samplePath("example-harmless.gfx9.txt"), {}, {"context-starvation", "starvation-risk", "redundant-rolls"}},
          {samplePath("example-starved.gfx9.txt"), {"context-starvation", "starvation-risk"}, {"redundant-rolls"}},
          {samplePath("wave-submit-per-step.rscap"),
           {"submit-per-dispatch"},
           {"wrong-result", "tiny-dispatches", "missing-barrier", "possible-race"}},
          {samplePath("wave-barriers.rscap"),
           {"tiny-dispatches"},
           {"wrong-result", "submit-per-dispatch", "missing-barrier", "possible-race"}},
          {samplePath("wave-no-barriers.rscap"),
           {"wrong-result", "missing-barrier"},
           {"submit-per-dispatch", "tiny-dispatches", "possible-race"}},
          {samplePath("wave-shader-loop.rscap"),
           {"wrong-result", "possible-race"},
           {"submit-per-dispatch", "tiny-dispatches", "missing-barrier"}},
          {samplePath("wave-shader-loop-races.rscap"),
           {"wrong-result", "workgroup-race", "possible-race"},
           {"submit-per-dispatch", "tiny-dispatches", "missing-barrier"}},
          {folder.write("scene.rscap", partlyKnownScene()),
           {},
           {"submit-per-dispatch"},
           {"context-starvation", "starvation-risk", "redundant-rolls", "tiny-dispatches"}},
          {folder.write("kernel.rscap", partlyCheckedKernel()),
           {},
           {"submit-per-dispatch", "tiny-dispatches"},
           {"missing-barrier", "possible-race", "workgroup-race"}}};
}

int gateStatus(const std::string& file, std::string_view rule, bool allow_unchecked) {
  std::vector<std::string> arguments{"report", file, "--fail-on", std::string(rule)};
  arguments.insert(arguments.end(), allow_unchecked ? 1 : 0, "--allow-unchecked");
  const CommandResult result = runRollscope(arguments);
  EXPECT_TRUE(result.status != 2 || result.err.find("cannot pass because") != std::string::npos) << result.err;
  return result.status;
}

// The rules for which wholeCaptures() gives the answers. Any other must at least agree with what the report says of it.
bool isListed(std::string_view rule) {
  return std::set<std::string_view>{"context-starvation", "starvation-risk",     "redundant-rolls",
                                    "wrong-result",       "submit-per-dispatch", "tiny-dispatches",
                                    "missing-barrier",    "possible-race",       "workgroup-race"}
      .contains(rule);
}

TEST(Gates, EveryRuleOnEveryKindOfCapture) {
  const TempFolder folder;
  for (GateCase& whole : wholeCaptures(folder)) {
    const std::string bytes = readFile(whole.file);
    const std::string cut = whole.file.ends_with(".txt") ? folder.write("cut.gfx9.txt", bytes + "DRAW_IN")
                                                         : folder.write("cut.rscap", bytes.substr(0, bytes.size() - 9));
    const Report report = analyze(loadCapture(std::filesystem::path(whole.file)).value());
    for (const Rule* const rule : allRules()) {
      SCOPED_TRACE(whole.file + " " + std::string(rule->id));
      const Coverage coverage = report.statusOf(*rule).coverage;
      const bool fails = isListed(rule->id) ? whole.fail.contains(rule->id) : report.find(rule->id) != nullptr;
      const bool passes = isListed(rule->id) ? whole.pass.contains(rule->id) : coverage == Coverage::kChecked;
      const bool partly = isListed(rule->id) ? whole.partly.contains(rule->id) : coverage == Coverage::kPartly;
      EXPECT_EQ(gateStatus(whole.file, rule->id, false), fails ? 1 : passes ? 0 : 2);
      EXPECT_EQ(gateStatus(whole.file, rule->id, true), fails ? 1 : passes || partly ? 0 : 2);
      EXPECT_EQ(gateStatus(cut, rule->id, true), fails || rule->id == "damaged-capture" ? 1 : 2);
    }
  }
}

TEST(Gates, ABudgetDoesNotPassOnDrawsWhoseRollsAreUnknown) {
  const TempFolder folder;
  const std::string file = folder.write("scene.rscap", partlyKnownScene());
  EXPECT_EQ(runRollscope({"report", file, "--max-rolls", "5"}).status, 2);
  EXPECT_EQ(runRollscope({"report", file, "--max-rolls", "5", "--allow-unchecked"}).status, 0);
  EXPECT_EQ(runRollscope({"report", file, "--max-rolls", "0"}).status, 1);
}

CommandResult diffGate(const std::string& before, const std::string& after, const char* flag = "--json") {
  return runRollscope({"diff", before, after, "--fail-on-regression", flag});
}

TEST(DiffGate, DistortedTimesAndUnlikeProgramsDecideNothing) {
  const CommandResult distorted = diffGate(samplePath("wave-shader-loop-races.rscap"), samplePath("wave-tiled.rscap"));
  const auto json = nlohmann::json::parse(distorted.out);
  EXPECT_EQ(json["frame_time"]["distorted"], true);
  EXPECT_THAT(json["summary"].get<std::string>(), testing::Not(HasSubstr("1.42 ms")));
  EXPECT_EQ(json["unchecked_findings"][0]["id"], "workgroup-race");
  EXPECT_EQ(distorted.status, 2);
  EXPECT_EQ(
      diffGate(samplePath("wave-shader-loop-races.rscap"), samplePath("wave-tiled.rscap"), "--allow-unchecked").status,
      0);
  EXPECT_EQ(diffGate(samplePath("scene-starved.rscap"), samplePath("wave-tiled.rscap"), "--allow-unchecked").status, 2);
  EXPECT_EQ(diffGate(samplePath("wave-tiled.rscap"), samplePath("wave-barriers.rscap")).status, 1);
  const auto faster =
      nlohmann::json::parse(diffGate(samplePath("wave-barriers.rscap"), samplePath("wave-tiled.rscap")).out);
  EXPECT_EQ(faster["outcome"], "improvement");
  EXPECT_EQ(faster["per_frame"]["delta"]["dispatches"], -475);
  EXPECT_EQ(faster["frame_time"]["kernels"].size(), 2U);
}

TEST(DiffGate, TwoRecordingsOfOneBinaryAreAlike) {
  REQUIRE_CORPUS();
  const auto noise = [](const char* name) { return corpusPath("../cases/noise") / (std::string(name) + ".rscap"); };
  EXPECT_EQ(diffGate(noise("sorted-a"), noise("sorted-b")).status, 0);
  EXPECT_EQ(diffGate(noise("sorted-b"), noise("sorted-a")).status, 0);
  EXPECT_EQ(diffGate(noise("sorted-b"), noise("mixed")).status, 1);
  const CommandResult mixed = diffGate(noise("sorted-a"), noise("mixed"));
  EXPECT_EQ(mixed.status, 1);
  const auto json = nlohmann::json::parse(mixed.out);
  EXPECT_THAT(json["warnings"].dump(),
              testing::AllOf(HasSubstr("driver differs"), HasSubstr("BEFORE names no labels")));
  EXPECT_TRUE(json["labels"].empty());
}

}  // namespace
}  // namespace rollscope::test
