#include <fmt/format.h>

#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {
namespace {

// Which frames a recording keeps.
class ChoosingFrames : public Recording {
 protected:
  ChoosingFrames() {
    launcher_ = {"env", "DISPLAY=:none", "PATH=" + buildPath("test-bin").string() + ":/usr/bin:/bin",
                 buildPath("bin/rollscope")};
  }

  // These columns of a table's rows, each joined to one line. With `frames`, only the rows of those.
  std::vector<std::string> rowsOf(const std::string& table, const Arguments& columns,
                                  const std::set<int>& frames = {}) const {
    std::istringstream lines(runRollscope({"export", capture_, "--to", "jsonl", "--table", table, "-o", "-"}).out);
    std::vector<std::string> rows;
    for (std::string line; std::getline(lines, line);) {
      const auto row = nlohmann::json::parse(line);
      if (frames.empty() || frames.contains(row.at("frame").get<int>())) {
        std::string& text = rows.emplace_back();
        for (const std::string& column : columns) {
          text += (text.empty() ? "" : " ") + row.at(column).dump();
        }
      }
    }
    return rows;
  }

  std::vector<std::string> frameOfEachEvent() const { return rowsOf("events", {"frame"}); }
};

TEST_F(ChoosingFrames, EachTriggerAddsItsLastFramesWhileTheProgramRunsOn) {
  const CommandResult result =
      record({"--trigger", "3"},
             script(fmt::format(
                 "exec steps frames 6 work frames 1 trigger await-file '{}' frames 1 trigger frames 8 work work "
                 "frames 1 signal-launcher end-launcher hang",
                 capture_)));
  EXPECT_THAT(result.err, HasSubstr("saved 3 frames so far"));
  EXPECT_THAT(frameOfEachEvent(), testing::ElementsAre("4", "5", "6", "6", "7", "14", "15", "16", "16", "16"));
  EXPECT_EQ(report()["source"]["complete"], true);
}

TEST_F(ChoosingFrames, EnterIsATriggerInATerminal) {
  const std::string ready = folder_ / "ready";
  const std::string command =
      fmt::format("{} record --trigger 2 -o '{}' -- steps frames 5 close-all-and-save {} await-file '{}' frames 4",
                  launcher_.back(), capture_, ready, capture_);
  launcher_.pop_back();
  const CommandResult result =
      runCommand(launcher_ + script(R"((until [ -e "$0" ]; do sleep 0.05; done; echo) | script -qec "$1" /dev/null)") +
                 Arguments{ready, command});
  EXPECT_THAT(result.out, HasSubstr("press Enter"));
  EXPECT_THAT(frameOfEachEvent(), testing::ElementsAre("3", "4"));
}

TEST_F(ChoosingFrames, SavedFramesEqualThoseOfAFullRecording) {
  const Arguments program = scene("interleaved") + Arguments{"--draws", "30", "--frames", "12", "--redundant"};
  const Arguments columns{"frame", "kind", "label", "pipeline", "rolled", "redundant", "cause", "size"};
  record(navi21_, program);
  const auto expected = rowsOf("events", columns, {9, 10, 11});
  ASSERT_GE(expected.size(), 90);
  EXPECT_THAT(record(navi21_ + Arguments{"--trigger", "3"}, program).err, HasSubstr("no trigger came"));
  EXPECT_EQ(rowsOf("events", columns), expected);
  record(navi21_ + Arguments{"--frames", "9-11"}, program);
  EXPECT_EQ(rowsOf("events", columns), expected);
}

TEST_F(ChoosingFrames, ATriggerNeedsFrames) {
  EXPECT_THAT(record({"--trigger", "3"}, {"steps", "work", "trigger"}).err, HasSubstr("the program ended none"));
  EXPECT_EQ(record({"--trigger", "3", "--frames", "2-3"}, {"true"}).status, 2);
  EXPECT_EQ(record({"--trigger", "0"}, {"true"}).status, 2);
}

TEST_F(ChoosingFrames, RgpsLabelsMarkFrames) {
  record({}, script("steps label-queue AmdFrameBegin work label-queue Other work label-queue AmdFrameEnd "
                    "label-commands AmdFrameBegin work label-commands AmdFrameEnd "
                    "label-queue AmdFrameBegin work work work label-queue AmdFrameBegin work"));
  EXPECT_THAT(frameOfEachEvent(), testing::ElementsAre("0", "0", "1", "2", "2", "2", "3"));
}

}  // namespace
}  // namespace rollscope::test
