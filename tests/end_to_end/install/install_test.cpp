#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {
namespace {

namespace fs = std::filesystem;

// Installed under one prefix, then moved to a path that LD_PRELOAD would split twice.
class MovedInstallation : public Recording {
 protected:
  void SetUp() override {
    Recording::SetUp();
    const CommandResult result =
        runCommand({CMAKE_PROGRAM, "--install", buildPath("."), "--prefix", folder_ / "first"});
    ASSERT_EQ(result.status, 0) << result.err;
    fs::rename(folder_ / "first", prefix_);
    launcher_.back() = prefix_ / "bin/rollscope";
  }

  CommandResult run(const Arguments& arguments) const { return runCommand(launcher_ + arguments); }

  nlohmann::json countsOf(const std::string& capture) const {
    const CommandResult result = run({"report", "--json", capture});
    EXPECT_EQ(result.status, 0) << result.err;
    return nlohmann::json::parse(result.out)["counts"];
  }

  const fs::path prefix_ = folder_ / "größe: my 工具";
};

TEST_F(MovedInstallation, RecordsOnAVirtualRadeonAndOnTheMachinesOwnDevice) {
  ASSERT_EQ(record(navi21_, {prefix_ / "bin/rollscope-scene", "--order", "interleaved"}).status, 0);
  EXPECT_NEAR(countsOf(capture_)["rolls"], 1000, 3);
  ASSERT_EQ(record({}, {prefix_ / "bin/rollscope-wave", "--variant", "tiled"}).status, 0);
  EXPECT_EQ(countsOf(capture_)["dispatches"], 25);
}

TEST_F(MovedInstallation, DrawsABundledSample) {
  const std::string picture = folder_ / "timeline.png";
  const CommandResult result =
      run({"shot", prefix_ / "share/rollscope/samples/scene-starved.rscap", "--view", "timeline", "-o", picture});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(readFile(picture), testing::StartsWith("\x89PNG"));
}

// The build folder is still there, so the tests above would not notice a path that leads back to it.
TEST_F(MovedInstallation, NoFileNamesTheCheckoutOrTheBuildFolder) {
  const std::string checkout = fs::canonical(sourcePath(".")).string();
  const std::string build = fs::canonical(buildPath(".")).string();
  for (const auto& entry : fs::recursive_directory_iterator(prefix_)) {
    EXPECT_FALSE(entry.is_symlink()) << entry;
    const std::string contents = entry.is_regular_file() ? readFile(entry) : "";
    for (const std::string& folder : {checkout + "/resources", build + "/lib", build + "/share", build + "/bin"}) {
      EXPECT_EQ(contents.find(folder), std::string::npos) << entry << " names " << folder;
    }
  }
}

}  // namespace
}  // namespace rollscope::test
