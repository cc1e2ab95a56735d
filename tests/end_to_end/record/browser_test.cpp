#include <filesystem>
#include <string>

#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {
namespace {

// The bundled page, in a Chromium that reaches no network and no desktop.
class Browser : public Recording {
 protected:
  void SetUp() override {
    Recording::SetUp();
    if (runCommand(script("command -v chromium")).status != 0) {
      GTEST_SKIP() << "chromium is not installed";
    }
    launcher_ = Arguments{"env", "HOME=" + (folder_ / "home").string(),
                          "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:"} +
                launcher_;
  }

  static Arguments page(const std::string& variant) {
    // Its sandbox refuses to run as root, and needs more than some containers allow.
    return {"--headless",
            "--no-sandbox",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--enable-logging=stderr",
            "file://" + buildPath("share/rollscope/samples/wave.html").string() + "?frames=1&variant=" + variant};
  }
};

TEST_F(Browser, ThePagesShaderLoopRacesAndItsTilesDoNot) {
  for (const std::string variant : {"shader-loop", "tiled"}) {
    const CommandResult result = record({"--check"}, Arguments{"chromium"} + page(variant));
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(report()["counts"]["dispatches"], 25);
    const CommandResult gate = runRollscope({"report", capture_, "--fail-on", "workgroup-race"});
    EXPECT_EQ(gate.status, variant == "tiled" ? 0 : 1) << gate.err;
    EXPECT_THAT(gate.out + result.err, HasSubstr(variant == "tiled" ? "tiled, frame 0: right"
                                                                    : "workgroups 0 and 1 race on elements 63 to 64"));
  }
}

TEST_F(Browser, WorkThatGoesPastTheLoaderLeavesTheCaptureIncomplete) {
  const CommandResult result = record({}, Arguments{"chromium", "--use-webgpu-adapter=swiftshader"} + page("barriers"));
  ASSERT_THAT(result.err, HasSubstr("barriers, frame 0: right"));
  const CommandResult gate = runRollscope({"report", capture_, "--fail-on", "workgroup-race"});
  EXPECT_EQ(gate.status, 2);
  EXPECT_THAT(gate.out + result.err, HasSubstr("past the Vulkan loader"));
}

// It has device addresses only as part of Vulkan 1.2.
TEST_F(Browser, ItsSwiftShaderIsCheckedThroughTheLoader) {
  const std::string manifest = "/usr/lib/chromium/vk_swiftshader_icd.json";
  if (!std::filesystem::exists(manifest)) {
    GTEST_SKIP() << "there is no " << manifest;
  }
  launcher_ = Arguments{"env", "VK_DRIVER_FILES=" + manifest} + launcher_;
  record({"--check"}, {buildPath("bin/rollscope-wave"), "--variant", "shader-loop"});
  EXPECT_EQ(report()["source"]["complete"], true);
  EXPECT_EQ(runRollscope({"report", capture_, "--fail-on", "workgroup-race"}).status, 1);
}

}  // namespace
}  // namespace rollscope::test
