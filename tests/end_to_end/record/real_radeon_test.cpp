// The path for a real Radeon, with the virtual device standing in under a plain `record`. Its counts are those of the
// real driver; its times mean nothing, and no shader runs.
#include <set>

#include "app/recorder/host/launcher/drivers.h"
#include "app/recorder/protocol/protocol.h"
#include "tests/end_to_end/record/recording.h"

namespace rollscope::test {
namespace {

class RadeonStandIn : public Recording {
 protected:
  RadeonStandIn() {
    recorder::Environment environment = recorder::Environment::inherited();
    EXPECT_TRUE(recorder::useVirtualRadeon(*recorder::findVirtualGpu("navi21"), *workspace_, environment));
    EXPECT_TRUE(recorder::useRadv(environment));
    tree_ = environment.get(recorder::kVirtualTreeVariable);
    environment.unset("DISPLAY");
    launcher_ = Arguments{"env", "-i"} + environment.assignments() + Arguments{buildPath("bin/rollscope")};
  }

  // `record` keeps these two from its program.
  Arguments onStandIn(const Arguments& command) const {
    return Arguments{"env", std::string(recorder::kVirtualGpuVariable) + "=navi21",
                     recorder::kVirtualTreeVariable + ("=" + tree_)} +
           command;
  }

  static std::set<std::string> findingsOf(const nlohmann::json& json) {
    std::set<std::string> ids;
    for (const nlohmann::json& finding : json["findings"]) {
      ids.insert(finding["id"].get<std::string>());
    }
    return ids;
  }

  std::unique_ptr<recorder::Workspace> workspace_ = recorder::Workspace::create().value();
  std::string tree_;
};

TEST_F(RadeonStandIn, TheSolverHasItsOwnDispatchesBarriersAndFindingsWithOrWithoutChecks) {
  for (const Arguments& options : {Arguments{}, Arguments{"--check-races"}}) {
    const auto json = recordAndReport(options, onStandIn({buildPath("bin/rollscope-wave"), "--variant", "barriers"}));
    EXPECT_EQ(json["source"]["gpu"], "navi21");
    EXPECT_EQ(json["counts"]["dispatches"], 500);
    EXPECT_EQ(json["counts"]["barriers"], 502);
    EXPECT_THAT(findingsOf(json), testing::ElementsAre("tiny-dispatches"));
  }
}

TEST_F(RadeonStandIn, StampsChangeNeitherCountsNorWhatIf) {
  const auto untimed = recordAndReport(navi21_, scene("interleaved"));
  for (const char* timing : {"light", "full"}) {
    const auto json = recordAndReport({"--timing", timing}, onStandIn(scene("interleaved")));
    EXPECT_EQ(json["timing"]["mode"], timing);
    EXPECT_EQ(json["counts"], untimed["counts"]) << timing;
    EXPECT_EQ(json["what_if"], untimed["what_if"]) << timing;
    EXPECT_LT(json["what_if"]["sort_by_state"]["rolls"], 20);
  }
}

TEST_F(RadeonStandIn, ReadingTheStampsOfAReusedCommandBufferAddsNothing) {
  const Arguments program{buildPath("test-bin/usage-patterns"), "reused"};
  record(navi21_, program);  // it fails its own check, since no shader runs
  const auto untimed = report();
  record({}, onStandIn(program));
  const auto timed = report();
  EXPECT_EQ(timed["timing"]["mode"], "light");
  EXPECT_EQ(timed["counts"], untimed["counts"]);
}

TEST_F(RadeonStandIn, TimesOnlyLeavesOutThePackets) {
  const auto json = recordAndReport({"--times-only"}, onStandIn(scene("interleaved")));
  EXPECT_EQ(json["counts"]["draws"], 1000);
  EXPECT_TRUE(json["counts"]["rolls"].is_null());
}

TEST_F(RadeonStandIn, OpenGlGoesThroughZinkOnlyBesideAnotherGpu) {
  const Arguments program = script("echo \"driver $MESA_LOADER_DRIVER_OVERRIDE.\"");
  if (!std::filesystem::exists("/dev/nvidiactl")) {
    EXPECT_THAT(record({}, program).out, HasSubstr("driver ."));
  }
  ASSERT_TRUE(workspace_->writeFile(tree_ + "/dev/dri/renderD129", ""));
  ASSERT_TRUE(workspace_->writeFile(tree_ + "/sys/dev/char/226:129/device/vendor", "0x8086\n"));
  EXPECT_THAT(record({}, program).out, HasSubstr("driver zink."));
}

TEST_F(RadeonStandIn, RadeonsiSaysThatItMeasuredNothing) {
  const CommandResult result = record(
      {"--timing", "full"}, onStandIn({"EGL_PLATFORM=surfaceless", buildPath("test-bin/egl-swaps"), "dlsym", "2"}));
  EXPECT_THAT(result.err, HasSubstr("no times were measured"));
}

TEST_F(RadeonStandIn, CalibrateFindsTheCardAndRefusesItsTimes) {
  const CommandResult result = runCommand(launcher_ + Arguments{"calibrate", "-o", folder_ / "fit.json"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("a virtual Radeon has no times"));
}

TEST_F(Recording, ANamedDriverIsKnownByItsContentsAndAMissingOneIsNamed) {
  const auto record_with = [&](const std::string& manifest) {
    launcher_ = {"env", "VK_DRIVER_FILES=" + manifest, buildPath("bin/rollscope")};
    return record(navi21_, scene("batched"));
  };
  EXPECT_THAT(record_with(folder_ / "lost.json").err, HasSubstr("lost.json, which does not exist"));
  const std::string broken = folder_.write(
      "mine.json", R"({"file_format_version": "1.0.0", "ICD": {"library_path": "/no/libvulkan_radeon.so"}})");
  EXPECT_EQ(record_with(broken).status, 2);
}

TEST_F(Recording, TheVirtualNodeIsFoundByEveryKindOfStatAndOpen) {
  EXPECT_THAT(record(navi21_, script("stat -c '%F %t:%T' /dev/dri/renderD128; find /dev/dri/renderD128 -type c")).out,
              testing::StartsWith("character special file e2:80\n/dev/dri/renderD128"));
}

}  // namespace
}  // namespace rollscope::test
