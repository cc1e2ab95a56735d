// `rollscope calibrate`, with a script in place of the scene that hands over the streams of a simulated Radeon.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <random>

#include "app/recorder/protocol/protocol.h"
#include "capture_format/rscap/card.proto.h"
#include "capture_format/rscap/codec.h"
#include "tests/end_to_end/record/recording.h"
#include "tests/support/captures.h"

namespace rollscope::test {
namespace {

class SimulatedRadeon : public Recording {
 protected:
  SimulatedRadeon() {
    namespace fs = std::filesystem;
    fs::create_directory(folder_ / "bin");
    fs::copy_file(buildPath("bin/rollscope"), folder_ / "bin/rollscope");
    fs::create_directory_symlink(buildPath("lib"), folder_ / "lib");
    // Its arguments are "--quiet --draws 1" to find the device, and then "--quiet --order ORDER --side SIDE ...".
    const std::string text =
        fmt::format("#!/bin/sh\ncp '{}'/\"$3-$5\" \"${}/{}\"\n", folder_.path().string(),
                    recorder::kStreamFolderVariable, recorder::formatStreamName({recorder::StreamKind::kLayer, 1}));
    fs::permissions(folder_.write("bin/rollscope-scene", text), fs::perms::owner_all);
    writeStream("1-", 0);
  }

  // A navi21 at 2 GHz, whose frames vary by a tenth, and are three times as slow until it has raised its clock.
  void writeStream(const std::string& name, double draw_cycles) {
    const rscap::Extension present = rscap::makeExtension(card::Card{"navi21", 0x73BF, 0xC3, 3, 12, 60, 2000});
    folder_.write(name, nativeFile([&](rscap::RecordSink& sink) {
                    sink.add(rscap::Info{.device = "A simulated Radeon"});
                    sink.add(present);
                    for (std::uint32_t frame = 0; frame < 60; ++frame) {
                      const double slowdown = std::uniform_real_distribution(0.9, 1.1)(random_) * (frame < 25 ? 3 : 1);
                      rscap::Batch batch{.frame = frame};
                      rscap::Range& pass = batch.ranges.emplace_back();
                      pass.kind = rscap::RangeKind::kRenderPass;
                      pass.start_ns = 1;
                      pass.end_ns = std::llround((20'000 + 3999 * draw_cycles / 2) * slowdown);
                      batch.extensions.push_back(present);  // so that the frame is not taken for an empty one
                      sink.add(std::move(batch));
                    }
                  }));
  }

  CommandResult calibrateWith(double latency, double issue) {
    writeStream("batched-1", 0);
    for (const int side : {2, 4, 8, 32, 128, 256}) {
      const double work = side * side / 64.0;
      writeStream(fmt::format("batched-{}", side), std::max(issue, work));
      writeStream(fmt::format("interleaved-{}", side), std::max({issue, work, (work + latency) / 6}));
    }
    return runWithState({"calibrate", "-o", folder_ / "fit.json"});
  }

  CommandResult runWithState(const Arguments& arguments) const {
    return runCommand(Arguments{"env", "XDG_STATE_HOME=" + folder_.path().string(), folder_ / "bin/rollscope"} +
                      arguments);
  }

  std::string reportWith(const Arguments& options) const {
    return runWithState(Arguments{"report", sourcePath("resources/samples/scene-starved.rscap")} + options).out;
  }

  std::minstd_rand random_;
};

TEST_F(SimulatedRadeon, TheFitSetsTheModelOfItsGpuAloneAndReportsSaySo) {
  const CommandResult result = calibrateWith(3000, 58);
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("256x256"));
  const auto fit = nlohmann::json::parse(readFile(folder_ / "fit.json"));
  EXPECT_NEAR(fit["retire_latency_cycles"].get<double>(), 3000, 150);
  EXPECT_NEAR(fit["issue_cycles"].get<double>(), 58, 3);

  auto calibrated = nlohmann::json::parse(reportWith({"--json"}));
  EXPECT_EQ(calibrated["calibration"]["retire_latency_cycles"], fit["retire_latency_cycles"]);
  calibrated.erase("calibration");
  EXPECT_EQ(calibrated,
            nlohmann::json::parse(reportWith({"--json", "--retire-latency", fit["retire_latency_cycles"].dump(),
                                              "--issue-cycles", fit["issue_cycles"].dump()})));
  EXPECT_THAT(reportWith({}), HasSubstr("calibrated on this machine"));
  EXPECT_THAT(reportWith({"--gpu", "vangogh"}), testing::Not(HasSubstr("calibrated on this machine")));
  folder_.write("rollscope/calibration-navi21-3se-12rb-60cu.json", R"({"retire_latency_cycles": -1})");
  EXPECT_THAT(reportWith({}), HasSubstr("damaged"));
}

TEST_F(SimulatedRadeon, TimesThatDoNotTellAreWrittenAndNotUsed) {
  const CommandResult result = calibrateWith(100, 58);
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("do not give the retire latency"));
  EXPECT_EQ(nlohmann::json::parse(readFile(folder_ / "fit.json"))["times"].size(), 12U);
  EXPECT_THAT(reportWith({}), testing::Not(HasSubstr("calibrated on this machine")));
}

TEST_F(Recording, CalibrateRefusesOnLavapipe) {
  const CommandResult result = runCommand(
      {"env", "VK_LOADER_DRIVERS_SELECT=lvp*", buildPath("bin/rollscope"), "calibrate", "-o", folder_ / "fit.json"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("cannot calibrate: Vulkan programs here run on llvmpipe"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "fit.json"));
}

}  // namespace
}  // namespace rollscope::test
