#include <filesystem>
#include <string>

#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {
namespace {

// Of the host's /usr and TMPDIR, Steam's container shows only what it is told to.
TEST_F(Recording, AnInstalledRollscopeReachesIntoAContainer) {
  if (runCommand(script("bwrap --dev-bind / / --tmpfs /usr/local true")).status != 0) {
    GTEST_SKIP() << "bubblewrap is not installed, or may not make a container here";
  }
  const std::string temporary = folder_ / "temporary";
  std::filesystem::create_directory(temporary);
  launcher_ = Arguments{"env", "TMPDIR=" + temporary, "DISPLAY=:none"} +
              Arguments{"bwrap", "--dev-bind", "/", "/", "--ro-bind", buildPath("."), "/usr/local"} +
              Arguments{"/usr/local/bin/rollscope"};
  const Arguments container = script(R"(shared=${PRESSURE_VESSEL_FILESYSTEMS_RW%%:*}
      exec bwrap --dev-bind / / --tmpfs /usr/local --tmpfs "$TMPDIR" --bind "$shared" "$shared" "$0" "$@")");
  const auto result = recordAndReport({"--virtual", "vangogh"}, container + scene("interleaved"));
  EXPECT_EQ(result["source"]["complete"], true);
  EXPECT_EQ(result["counts"]["draws"], 1000);
  EXPECT_NEAR(result["counts"]["rolls"], 1000, 3);
}

TEST_F(Recording, A32BitProgramIsToldWhatItLacks) {
  const std::string program = folder_ / "old-game";
  const auto source = folder_.write("exit.s", ".globl _start\n_start: mov $1, %eax; xor %ebx, %ebx; int $0x80\n");
  ASSERT_EQ(runCommand({"cc", "-m32", "-nostdlib", "-static", "-o", program, source}).status, 0);
  if (runCommand({program}).status != 0) {
    GTEST_SKIP() << "this kernel runs no 32-bit program";
  }
  const CommandResult result = record({}, {program});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr(std::filesystem::exists(buildPath("lib/rollscope/i686"))
                                        ? "before it did any work"
                                        : "old-game is a 32-bit program, and this Rollscope has no 32-bit libraries"));
}

}  // namespace
}  // namespace rollscope::test
