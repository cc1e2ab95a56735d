// Times the scene sample's draws on this machine's GPU, for `rollscope calibrate`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/recorder/host/launcher/environment.h"
#include "app/recorder/host/launcher/workspace.h"
#include "core/hardware/calibration.h"
#include "core/model/capture.h"

namespace rollscope::recorder {

struct SceneDevice {
  rscap::Info info;
  card::Card card;
  const Gpu* gpu = nullptr;  // null unless it is a Radeon whose packets can be read
};

class SceneTimer {
 public:
  // Runs the `rollscope-scene` of that folder, in that environment.
  SceneTimer(const std::filesystem::path& program_folder, const Workspace& workspace, Environment environment);

  // The device that the scene chooses.
  Result<SceneDevice> findDevice() const;
  // Rolling and batched draws of each size, without packets and their markers. Cycles are those of `clock`.
  Result<std::vector<DrawTime>> timeDraws(Clock clock) const;

 private:
  Status runScene(bool with_packets, std::vector<std::string> arguments, rscap::RecordSink& sink) const;
  Result<double> passNs(const std::string& order, std::uint32_t side, std::uint32_t draws) const;

  std::filesystem::path scene_;
  const Workspace& workspace_;
  Environment environment_;
  Descriptor signals_;
};

}  // namespace rollscope::recorder
