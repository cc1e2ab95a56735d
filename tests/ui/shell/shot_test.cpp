#include <gmock/gmock.h>

#include <QImage>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "ui/theme/text.h"

namespace rollscope::ui {
namespace {

class ShotTest : public testing::Test {
 protected:
  test::CommandResult shoot(const std::string& capture, const std::vector<std::string>& options) const {
    std::vector<std::string> command = {"env",    "-u",    "DISPLAY", "LC_ALL=C", test::buildPath("bin/rollscope-gui"),
                                        "--shot", capture, "-o",      picture_};
    command.insert(command.end(), options.begin(), options.end());
    return test::runCommand(command);
  }

  test::TempFolder folder_;
  std::filesystem::path picture_ = folder_ / "größe 1.png";
  std::string listing_ =
      folder_.write("läuft.txt", test::readFile(test::sourcePath("resources/samples/example-starved.gfx9.txt")));
};

TEST_F(ShotTest, DrawsTheWindowWithNoDisplayInTheSizeAndThemeAskedFor) {
  const test::CommandResult result = shoot(listing_, {"--view", "timeline", "--size", "1000x600", "--theme", "dark"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.err, "");
  const QImage image(pathToQString(picture_));
  EXPECT_EQ(image.size(), QSize(1000, 600));
  EXPECT_LT(image.pixelColor(990, 10).lightness(), 60);
  EXPECT_GT(image.pixelColor(400, 300).hsvSaturation(), 60);
}

TEST_F(ShotTest, TakesAnyNameForTheCaptureAndThePicture) {
  const std::filesystem::path place = folder_ / "caf\xE9";
  std::filesystem::create_directory(place);
  for (const std::string name : {"-x", "gr\xFCn", "\U0001F600"}) {
    std::filesystem::copy(listing_, place / (name + ".txt"));
    const test::CommandResult result = test::runCommand({"env", "-C", place, test::buildPath("bin/rollscope"), "shot",
                                                         "--output=" + name + ".png", "--", name + ".txt"});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_TRUE(std::filesystem::exists(place / (name + ".png"))) << name;
  }
}

TEST_F(ShotTest, TheCommandLineHandsOnItsScope) {
  const auto shoot_frames = [&](const char* frames) {
    return test::runCommand({test::buildPath("bin/rollscope"), "shot", listing_, "--frames", frames, "-o", picture_});
  };
  EXPECT_EQ(shoot_frames("0-").status, 0);
  EXPECT_THAT(shoot_frames("2-").err, testing::HasSubstr("no event lies in frames from 2"));
}

TEST_F(ShotTest, BadInputNamesItsCauseAndWritesNothing) {
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"--view", "pie"}, "overview, timeline"}, {{"--size", "9x"}, "WxH"},
      {{"--theme", "blue"}, "light or dark"},    {{"--gpu", "voodoo"}, "navi21"},
      {{"--event", "5000"}, "has 1000"},         {{"--frame", "-1"}, "frame"},
      {{"-o", listing_}, "läuft.txt"},           {{"--colour"}, "colour"},
      {{"--frames", "3-1"}, "a range"},          {{"--label", "sky"}, "no event lies in label 'sky'"}};
  for (const auto& [options, cause] : cases) {
    const test::CommandResult result = shoot(listing_, options);
    EXPECT_EQ(result.status, 2) << options[0];
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
  }
  EXPECT_THAT(shoot(folder_.write("empty.pm4", ""), {}).err, testing::HasSubstr("empty.pm4"));
  EXPECT_FALSE(std::filesystem::exists(picture_));
}

}  // namespace
}  // namespace rollscope::ui
