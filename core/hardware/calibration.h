// What `rollscope calibrate` found for a GPU, and the file in which this machine keeps it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "capture_format/rscap/card.proto.h"
#include "core/hardware/gpu.h"

namespace rollscope {

// What one more square draw adds to a frame.
struct DrawTime {
  std::uint32_t side_pixels = 0;
  bool rolls = false;
  double measured_cycles = 0;
  double modelled_cycles = 0;  // by the fit
};

struct Calibration {
  std::int64_t retire_latency_cycles = 0;
  std::int64_t issue_cycles = 0;
  double error = 0;      // the root mean square of the model's misses, each as a share of the measured time
  double fill_cost = 0;  // of the scene's pixels, over that of the peak fill rate
  std::vector<DrawTime> times;
};

// Cards that differ only in their clock share one. Empty if the user has no home folder.
std::filesystem::path calibrationPath(const Gpu& gpu);

// The file's text, which holds nothing about the machine but its GPU and driver.
std::string calibrationJson(const Calibration& calibration, const card::Card& present, const std::string& device,
                            const std::string& driver);

// Only the first three members are read. Empty if there is no file, and an error if it cannot be used.
Result<std::optional<Calibration>> storedCalibration(const Gpu& gpu);

}  // namespace rollscope
