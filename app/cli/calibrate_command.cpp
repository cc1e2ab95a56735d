#include <fmt/format.h>

#include <cstdlib>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/recorder/host/launcher/scene_times.h"
#include "app/recorder/protocol/protocol.h"
#include "core/analysis/rolls/model_fit.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/hardware/card.h"

namespace rollscope::cli {
namespace {

Status checkCalibrationDevice(const recorder::SceneDevice& device) {
  if (device.gpu == nullptr) {
    return fail(fmt::format(
        "Vulkan programs here run on {}, and the stall model is of a Radeon under the amdgpu kernel driver. If the "
        "machine has one, choose it with VK_DRIVER_FILES or MESA_VK_DEVICE_SELECT",
        device.info.device));
  }
  if (std::getenv(recorder::kVirtualGpuVariable) != nullptr) {
    return fail("a virtual Radeon has no times to measure");
  }
  return {};
}

std::string describeFit(const Calibration& fit) {
  constexpr std::string_view kRow = "{:<11}{:<9}{:>10}{:>10}{:>7}\n";
  std::string text = "Cycles a draw\n" + fmt::format(kRow, "Pixels", "Order", "Measured", "Modelled", "Miss");
  for (const DrawTime& time : fit.times) {
    text += fmt::format(kRow, fmt::format("{0}x{0}", time.side_pixels), time.rolls ? "rolling" : "batched",
                        fmt::format("{:.1f}", time.measured_cycles), fmt::format("{:.1f}", time.modelled_cycles),
                        fmt::format("{:+.0f}%", 100 * (time.modelled_cycles / time.measured_cycles - 1)));
  }
  const ModelSettings assumed;
  return text + fmt::format(
                    "\nRetire latency  {} cycles, where {} are assumed\nIssue cost      {} cycles, where {} are "
                    "assumed\nThe fit misses by {} (root mean square)\n",
                    formatCount(fit.retire_latency_cycles), formatCount(assumed.retire_latency_cycles),
                    formatCount(fit.issue_cycles), formatCount(assumed.issue_cycles), formatShare(fit.error, 1));
}

Status writeWhole(const std::filesystem::path& path, const std::string& text) {
  return platform::OutputFile::create(path).and_then(
      [&](platform::OutputFile&& file) { return file.write(text).and_then([&] { return file.commit(); }); });
}

// Times that fit badly are written too, since those are the ones that could mend the model.
Status keepFit(const recorder::SceneDevice& device, const Calibration& fit, const std::string& output) {
  const std::string json = calibrationJson(fit, device.card, device.info.device, device.info.driver);
  const std::filesystem::path stored = calibrationPath(*device.gpu);
  return writeWhole(output, json)
      .and_then([&] {
        printMessage(
            "note", output + " has the times and the fit, and names only the GPU and its driver; please send it to us");
        return checkFit(*device.gpu, fit);
      })
      .and_then([&] {
        std::error_code ignored;
        std::filesystem::create_directories(stored.parent_path(), ignored);
        return stored.empty() ? fail("there is no folder to keep it in; set HOME or XDG_STATE_HOME")
                              : writeWhole(stored, json);
      })
      .map([&] {
        printMessage("note", "reports on this GPU now use the fit; to undo that, remove " + stored.string());
      });
}

Status calibrateIn(const recorder::Workspace& workspace, const std::string& output) {
  recorder::Environment environment = recorder::Environment::inherited();
  // Around a virtual Radeon the scene must find it too, so that the refusal gives the true reason.
  for (const char* name : {recorder::kVirtualGpuVariable, recorder::kVirtualTreeVariable}) {
    if (const char* value = std::getenv(name)) {
      environment.set(name, value);
    }
  }
  const recorder::SceneTimer timer(platform::programFolder(), workspace, environment);
  return timer.findDevice().and_then([&](const recorder::SceneDevice& device) {
    return checkCalibrationDevice(device)
        .and_then([&] { return platform::OutputFile::create(output).map([](const platform::OutputFile&) {}); })
        .and_then([&] {
          printMessage("note", fmt::format("timing the scene on {}, with {}; leave the GPU alone meanwhile",
                                           device.info.device, describeFigures(*device.gpu)));
          return timer.timeDraws({device.gpu->clockHz()});
        })
        .and_then([&](const std::vector<DrawTime>& times) {
          const Calibration fit = fitModel(*device.gpu, times);
          printResult(output == "-" ? "" : describeFit(fit));
          return keepFit(device, fit, output);
        });
  });
}

}  // namespace

int calibrate(const std::string& output) {
  const Status status = recorder::Workspace::create().and_then(
      [&](const std::unique_ptr<recorder::Workspace>& workspace) { return calibrateIn(*workspace, output); });
  return status ? kDone : printError({"cannot calibrate: " + status.error().message});
}

}  // namespace rollscope::cli
