#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/archives.h"
#include "tests/support/command.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

std::string sample(const std::string& name) {
  return sourcePath("resources/samples/example-" + name + ".gfx9.txt").string();
}

// Runs a shell script in `folder`, with rollscope as $0 and the starved listing as $1.
CommandResult runScript(const TempFolder& folder, const std::string& script) {
  return runCommand(
      {"sh", "-c", "cd \"$2\" && " + script, buildPath("bin/rollscope"), sample("starved"), folder.path()});
}

TEST(Cli, JsonHasTheContractsKeysAndALineAFile) {
  const CommandResult result = runRollscope({"report", "--json", sample("starved"), sample("batched")});
  ASSERT_EQ(result.status, 0) << result.err;
  ASSERT_EQ(std::count(result.out.begin(), result.out.end(), '\n'), 2);
  const Json json = Json::parse(result.out.substr(0, result.out.find('\n')));
  EXPECT_EQ(json["schema"], 1);
  EXPECT_EQ(json["source"]["gpu"], "vega10");
  EXPECT_EQ(json["source"]["complete"], true);
  EXPECT_EQ(json["counts"], Json::parse(R"({"frames": 1, "submits": null, "draws": 1000, "dispatches": 0, "barriers": 0,
                                            "rolls": 999, "redundant_rolls": 0, "rolls_after_idle": 0, "waves": null})"));
  EXPECT_EQ(json["contexts"],
            Json::parse(R"({"basis": "modelled", "usable": 7, "draws": [0, 143, 143, 143, 143, 143, 143, 142]})"));
  EXPECT_EQ(json["starvation"]["verdict"], "starved");
  EXPECT_EQ(json["starvation"]["heavy"],
            Json::parse(R"({"total_cycles": 300800, "stalls": 993, "stall_cycles": 248750, "lost_cycles": 198800})"));
  EXPECT_EQ(json["causes"][0]["state"], "cullMode");
  EXPECT_EQ(json["causes"][0]["registers"][0], "PA_SU_SC_MODE_CNTL");
  EXPECT_EQ(json["what_if"]["sort_by_state"]["rolls"], 9);
  EXPECT_EQ(json["findings"][0]["id"], "context-starvation");
  EXPECT_EQ(json["findings"][0]["events"][0], 7);
}

TEST(Cli, ExitStatuses) {
  const TempFolder folder;
  const std::string cut = folder.write("cut.gfx9.txt", "DRAW_INDEX_2\nDRAW_IN");
  const std::vector<std::pair<int, std::vector<std::string>>> cases = {
      {0, {"--help"}},
      {0, {"report", sample("starved"), "--max-rolls", "999"}},
      {1, {"report", sample("starved"), "--max-rolls", "998"}},
      {1, {"report", "--fail-on", "context-starvation", sample("starved")}},
      {0, {"report", "--fail-on", "context-starvation", sample("starved"), "--hurt-cycles", "200000"}},
      {0, {"report", "--fail-on", "context-starvation", sample("harmless")}},
      {0, {"report", cut}},
      {2, {"report", cut, "--max-rolls", "5"}},
      {2, {"report", sample("starved"), folder / "missing"}},
      {2, {"report", sample("starved"), "--max-rolls", "-1"}},
      {2, {"report", sample("starved"), "--fail-on", "typo"}},
      {2, {"report", sample("starved"), "--gpu", "geforce"}},
      {2, {"report", sample("starved"), "--frame", "1"}},
      {2, {"report", sample("starved"), "--hurt-share", "nan"}},
      {2, {"report", sample("starved"), "--shader-cost", "0"}},
      {0, {"report", "--fail-on", "context-starvation", sample("starved"), "--hurt-cycles", "0200000"}},
      {2, {"report"}},
      {2, {"report", sample("starved"), "--label", "Shadows"}},
      {2, {"export", sample("starved"), "--frames", "1-2", "--to", "rscap", "-o", "-"}},
      {0, {"export", sample("starved"), "--frames", "0-2", "--to", "jsonl", "--table", "causes", "-o", "-"}},
      {2, {"export", sample("starved"), "--to", "csv", "-o", "/dev/full"}},
      {0, {"rules", "--json"}},
      {0, {"diff", sample("batched"), sample("starved")}},
      {1, {"diff", sample("batched"), sample("starved"), "--fail-on-regression"}},
      {2, {"export", sample("starved"), "--to", "csv", "--table", "waves", "-o", "-"}},
      {2, {"export", sample("starved"), "--to", "csv", "-o", folder / "no/folder.csv"}}};
  for (const auto& [status, arguments] : cases) {
    const CommandResult result = runRollscope(arguments);
    EXPECT_EQ(result.status, status) << testing::PrintToString(arguments) << result.err;
    EXPECT_TRUE(status != 2 || result.err.find("error") != std::string::npos);
  }
}

TEST(Cli, WarningsGoToStandardErrorAndPipesGetNoColour) {
  const TempFolder folder;
  const CommandResult result = runRollscope({"report", folder.write("caf\u00E9 1.txt", "DRAW_INDEX_2\nDRAW_IN")});
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("caf\u00E9 1.txt: line 2: unknown word 'DRAW_IN'"),
                                         HasSubstr("vega10 is assumed")));
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("damaged-capture"), testing::Not(HasSubstr("\x1B"))));
}

TEST(Cli, DiffComparesTwoGpusOnOneFile) {
  const Json same = Json::parse(runRollscope({"diff", "--json", sample("starved"), sample("starved")}).out);
  EXPECT_EQ(same["outcome"], "same");
  EXPECT_EQ(same["delta"]["rolls"], 0);
  EXPECT_TRUE(same["delta"]["waves"].is_null() && same["causes"].empty());
  const Json gpus =
      Json::parse(runRollscope({"diff", "--json", sample("starved"), sample("starved"), "--after-gpu", "navi31"}).out);
  EXPECT_LT(gpus["frame_time"]["after_ns"], gpus["frame_time"]["before_ns"]);
}

TEST(Cli, AnExportedCaptureKeepsItsGpu) {
  const TempFolder folder;
  ASSERT_EQ(runRollscope({"export", sample("starved"), "--gpu", "navi21", "--to", "rscap", "-o", folder / "a"}).status,
            0);
  const Json json = Json::parse(runRollscope({"report", "--json", folder / "a"}).out);
  EXPECT_EQ(json["source"]["format"], "rscap");
  EXPECT_EQ(json["contexts"]["usable"], 6);
}

TEST(Cli, AnOutputNeverReplacesAnInputOrAppearsHalfWritten) {
  const TempFolder folder;
  const auto input = folder.write("in.txt", "DRAW_INDEX_2\n");
  std::filesystem::create_symlink(input, folder / "link");
  EXPECT_THAT(runRollscope({"export", input, "--to", "csv", "-o", folder / "link"}).err, HasSubstr("is an input"));
  EXPECT_EQ(runRollscope({"export", folder.write("bad", "oops"), "--to", "rscap", "-o", input}).status, 2);
  const CommandResult limited = runCommand({"sh", "-c", "ulimit -f 4; exec \"$@\"", "sh", buildPath("bin/rollscope"),
                                            "export", sample("starved"), "--to", "csv", "-o", input});
  EXPECT_EQ(limited.status, 2);
  EXPECT_THAT(limited.err, HasSubstr("in.txt: cannot write"));
  EXPECT_EQ(readFile(input), "DRAW_INDEX_2\n");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 3);
}

TEST(Cli, AFullDiskIsAnError) {
  const CommandResult result = runRollscope({"export", sample("starved"), "--to", "html", "-o", "/dev/full"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("No space left"));
  for (const char* arguments : {"--help", "--version", R"(report "$1")", R"(diff "$1" "$1")"}) {
    EXPECT_EQ(runScript(TempFolder(), std::string(R"("$0" >/dev/full )") + arguments).status, 2) << arguments;
  }
}

TEST(Cli, AFoldersTracesAndARedirectedFileAreInputsToo) {
  const TempFolder folder;
  folder.write("a.att", "trace");
  folder.write("in.txt", "DRAW_INDEX_2\n");
  EXPECT_THAT(runScript(folder, R"("$0" export . --to csv -o a.att)").err, HasSubstr("a.att: this is an input"));
  EXPECT_THAT(runScript(folder, R"("$0" export in.txt --to csv -o - >>in.txt)").err, HasSubstr("is an input"));
  EXPECT_EQ(readFile(folder / "in.txt"), "DRAW_INDEX_2\n");
}

TEST(Cli, OutputGoesThroughLinksAndKeepsWhatTheShellAppendsTo) {
  const TempFolder folder;
  std::filesystem::create_symlink("new.csv", folder / "link");
  folder.write("log", "before\n");
  ASSERT_EQ(runScript(folder, R"("$0" export "$1" --to csv -o link && "$0" export "$1" --to csv -o /dev/stdout >>log)")
                .status,
            0);
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
  EXPECT_EQ(readFile(folder / "log"), "before\n" + readFile(folder / "new.csv"));
}

TEST(Cli, AThreadTraceCanBeConvertedFromAPipe) {
  REQUIRE_CORPUS();
  const TempFolder folder;
  std::filesystem::create_symlink(corpusPath("rgp/gfx1100_plus.rgp"), folder / "in");
  const CommandResult result =
      runScript(folder, R"(cat in | "$0" export /dev/stdin --to rscap -o out && "$0" report --json out)");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(Json::parse(result.out)["counts"]["waves"], 1);
}

TEST(Cli, ADashIsStandardInputAndBracketsAreAName) {
  const TempFolder folder;
  const CommandResult result =
      runScript(folder, R"(cp "$1" '[a,b]' && cat "$1" | "$0" report --json '[a,b]' - '[a,b]')");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, testing::ContainsRegex(R"("file":"\[a,b\]".*"file":"-".*"file":"\[a,b\]")"));
  EXPECT_THAT(runScript(folder, R"("$0" export - --to csv -o '[a,b]' <'[a,b]')").err, HasSubstr("this is an input"));
  EXPECT_EQ(runRollscope({"report"}).status, 2);
}

TEST(Cli, ABudgetHoldsForEachCaptureInAnArchive) {
  const TempFolder folder;
  const auto path =
      folder.write("a.zip", packed("zip", {{"1.gfx9", "DRAW_INDEX_2"}, {"2.gfx9", readFile(sample("starved"))}}));
  const CommandResult result = runRollscope({"report", "--json", "--max-rolls", "1", path});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(std::count(result.out.begin(), result.out.end(), '\n'), 2);
  EXPECT_THAT(result.err, HasSubstr("a.zip/2.gfx9"));
  EXPECT_EQ(runRollscope({"diff", path / "1.gfx9", path / "2.gfx9"}).status, 0);
}

TEST(Cli, AMistypedCommandIsNotTakenForAFile) {
  EXPECT_THAT(runRollscope({"reprot", sample("starved")}).err, HasSubstr("'reprot' is neither a command nor a file"));
}

TEST(Cli, ADiffSaysWhenACaptureIsIncomplete) {
  const TempFolder folder;
  const std::string cut = folder.write("cut.gfx9.txt", "DRAW_INDEX_2\nDRAW_IN");
  const Json json = Json::parse(runRollscope({"diff", "--json", sample("starved"), cut}).out);
  EXPECT_EQ(json["complete"], false);
  EXPECT_THAT(json["summary"].get<std::string>(), HasSubstr("incomplete"));
}

}  // namespace
}  // namespace rollscope::test
