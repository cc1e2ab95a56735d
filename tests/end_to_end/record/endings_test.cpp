#include <fmt/format.h>

#include <filesystem>
#include <regex>

#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {
namespace {

// How a recording ends, and what its capture then says of itself.
class Endings : public Recording {
 protected:
  Endings() {
    std::filesystem::create_directory(temporary_);
    launcher_ = {"env", "DISPLAY=:none", "TMPDIR=" + temporary_.string(),
                 "PATH=" + buildPath("test-bin").string() + ":/usr/bin:/bin", buildPath("bin/rollscope")};
  }

  // A line of shell that returns once the layer's streams hold this much.
  static std::string untilWritten(int bytes) {
    return fmt::format(
        "until [ \"$(cat \"$ROLLSCOPE_STREAM_FOLDER\"/layer-* 2>/dev/null | wc -c)\" -gt {} ]; do sleep 0.05; done\n",
        bytes);
  }

  // `ulimit -f` stands in for a full disk. It counts blocks of 512 bytes.
  void limitTheLaunchersFiles(int blocks) {
    launcher_ = script(fmt::format("ulimit -S -f {}; exec \"$0\" \"$@\"", blocks)) + launcher_;
  }

  int gate(const Arguments& options) const { return runRollscope(Arguments{"report", capture_} + options).status; }

  void expectCapture(int frames, bool complete) const {
    const auto result = report();
    EXPECT_EQ(result["counts"]["frames"], frames);
    EXPECT_EQ(result["source"]["complete"], complete);
  }

  std::filesystem::path temporary_ = folder_ / "tmp";
};

TEST_F(Endings, FramesThatWereAskedForAndNeverDrawnFailABudget) {
  EXPECT_THAT(record(navi21_ + Arguments{"--frames", "3-40"}, script("steps frames 5")).err, HasSubstr("incomplete"));
  expectCapture(2, false);
  EXPECT_EQ(gate({"--max-rolls", "1000"}), 2);
  for (const char* range : {"3-4", "3-"}) {
    record(navi21_ + Arguments{"--frames", range}, script("steps frames 5"));
    EXPECT_EQ(gate({"--max-rolls", "1000"}), 0) << range;
  }
  record({"--frames", "0"}, script("steps work"));
  expectCapture(1, true);
}

TEST_F(Endings, ARangeOfFramesHidesNeitherTheProgramsStatusNorAnEarlierCrash) {
  EXPECT_EQ(record({"--frames", "0-2"}, script("steps frames 3 exit-3")).status, 3);
  expectCapture(3, true);
  EXPECT_EQ(record({"--frames", "0-2"}, script("steps frames 3 die")).status, 137);
  expectCapture(3, false);
  EXPECT_EQ(record({"--frames", "0-2"}, script("steps frames 1 again")).status, 0);
  expectCapture(3, true);
  EXPECT_THAT(record({"--frames", "0-2"}, script("steps frames 1 die; steps frames 1 again")).err,
              HasSubstr("incomplete"));
  record({"--frames", "0-2"}, script("steps frames 3; steps frames 2"));
  expectCapture(3, true);
}

TEST_F(Endings, AGameThatItsLauncherStartsLaterIsRecorded) {
  EXPECT_EQ(record(navi21_, script("steps frames 2; (sleep 4; steps frames 3) &")).status, 0);
  expectCapture(5, true);
}

TEST_F(Endings, ACheckThatFailsInTheFrameThatIsInterruptedFailsTheGate) {
  const std::string first_frames = "steps frames 2; ";
  EXPECT_EQ(record({}, script(first_frames + "exec steps frames 2 work fail-check end-launcher hang")).status, 143);
  EXPECT_THAT(runRollscope({"report", capture_}).err, HasSubstr("failed a check in its frame 2"));
  EXPECT_NE(gate({"--fail-on", "wrong-result"}), 0);
}

TEST_F(Endings, AnInterruptedProgramWithNoFramesIsIncomplete) {
  record({}, script("steps work again &\n" + untilWritten(1000) + "kill -TERM $PPID; wait"));
  expectCapture(1, false);
}

TEST_F(Endings, AnInterruptedSecondRunIsNoDrift) {
  const CommandResult result = record(navi21_ + Arguments{"--measure-work"},
                                      script(fmt::format(R"("{}" --frames $((4 - 2 * ${{ROLLSCOPE_COUNT_WORK:-0}}))
                                   [ -z "$ROLLSCOPE_COUNT_WORK" ] || {{ kill -INT $PPID; exec sleep 100; }})",
                                                         buildPath("bin/rollscope-scene").string())));
  EXPECT_EQ(result.status, 130);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("it was interrupted"), testing::Not(HasSubstr("drift"))));
  expectCapture(4, true);
}

TEST_F(Endings, AKilledLauncherTakesAScriptsProgramWithIt) {
  // `cat` ends only when nothing holds its pipe any more.
  launcher_ = script(R"("$0" "$@" | cat)") + launcher_;
  EXPECT_EQ(record({}, script("steps frames 1 again &\n" + untilWritten(1000) + "kill -KILL $PPID; wait")).status, 0);
}

TEST_F(Endings, AProgramThatClosesAllDescriptorsKeepsItsFileAndItsRecording) {
  EXPECT_EQ(record({}, {"steps", "frames", "2", "close-all-and-save", folder_ / "save", "frames", "2"}).status, 0);
  EXPECT_EQ(readFile(folder_ / "save"), "saved");
  expectCapture(4, true);
}

TEST_F(Endings, AFullTemporaryFolderKeepsTheFramesSoFar) {
  const CommandResult result = record({}, script("trap '' XFSZ; ulimit -f 40; exec steps frames 1 again"));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("cannot write to the temporary folder"), HasSubstr(capture_)));
  EXPECT_GT(report()["counts"]["frames"], 10);
  EXPECT_EQ(report()["source"]["complete"], false);
}

TEST_F(Endings, AnOutputThatCannotBeWrittenIsKeptElsewhere) {
  const auto record_and_find = [&](const std::string& program, const char* pattern) {
    const CommandResult result = record({}, script(program));
    EXPECT_EQ(result.status, 2);
    std::smatch place;
    EXPECT_TRUE(std::regex_search(result.err, place, std::regex(pattern))) << result.err;
    // The next recording clears up after killed ones, and must spare this.
    record({}, {"true"});
    return place.str(1);
  };
  capture_ = "/dev/full";
  capture_ = record_and_find("steps frames 3", "No space left.*kept in (.*)");
  expectCapture(3, true);

  capture_ = folder_ / "large.rscap";
  limitTheLaunchersFiles(8);
  const std::string streams =
      record_and_find("ulimit -S -f unlimited; steps frames 200", "kept unmerged in (.*), where");
  for (const auto& entry : std::filesystem::directory_iterator(streams)) {
    capture_ = entry.path().extension() == ".rscap" ? entry.path().string() : capture_;
  }
  EXPECT_GE(report()["counts"]["frames"], 200);
}

TEST_F(Endings, ControlCharactersInANameAreNotPrinted) {
  capture_ = folder_ / "a\x1B[2J.rscap";
  EXPECT_THAT(record({}, script("steps work")).err, HasSubstr("a [2J.rscap"));
}

TEST_F(Endings, TheWaveSampleChecksNothingOnAVirtualRadeon) {
  const CommandResult result = record(navi21_, {buildPath("bin/rollscope-wave"), "--frames", "2"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("not checked"));
  expectCapture(2, true);
}

TEST_F(Endings, ClosedStandardStreamsDoNotReachAnExport) {
  record({"--frames", "0-9"}, script("steps frames 2"));
  const Arguments export_csv{buildPath("bin/rollscope"), "export", capture_, "--to", "csv", "-o"};
  const CommandResult plain = runCommand(export_csv + Arguments{"-"});
  ASSERT_THAT(plain.err, HasSubstr("warning"));
  for (const std::string closed : {"2>&-", "<&- >&- 2>&-"}) {
    EXPECT_EQ(runCommand(script(R"("$0" "$@" )" + closed) + export_csv + Arguments{folder_ / "a.csv"}).status, 0);
    EXPECT_EQ(readFile(folder_ / "a.csv"), plain.out) << closed;
  }
  EXPECT_EQ(runCommand(script(R"("$0" "$@" >&-)") + export_csv + Arguments{"-"}).status, 2);
}

}  // namespace
}  // namespace rollscope::test
