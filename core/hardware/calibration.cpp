#include "core/hardware/calibration.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "core/base/files.h"

namespace rollscope {

std::filesystem::path calibrationPath(const Gpu& gpu) {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::filesystem::path(value != nullptr && *value == '/' ? value : "");
  };
  std::filesystem::path folder = folder_in("XDG_STATE_HOME");
  if (folder.empty() && !folder_in("HOME").empty()) {
    folder = folder_in("HOME") / ".local/state";
  }
  return folder.empty() ? folder
                        : folder / fmt::format("rollscope/calibration-{}-{}se-{}rb-{}cu.json", gpu.name,
                                               gpu.shader_engines, gpu.render_backends, gpu.compute_units);
}

std::string calibrationJson(const Calibration& calibration, const card::Card& present, const std::string& device,
                            const std::string& driver) {
  using Json = nlohmann::ordered_json;
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
  Json times = Json::array();
  for (const DrawTime& time : calibration.times) {
    times.push_back({{"side_pixels", time.side_pixels},
                     {"rolls", time.rolls},
                     {"measured_cycles", rounded(time.measured_cycles)},
                     {"modelled_cycles", rounded(time.modelled_cycles)}});
  }
  const Json json{{"device", device},
                  {"driver", driver},
                  {"pci_id", fmt::format("1002:{:04x} rev {:02x}", present.device_id, present.revision)},
                  {"relative", present.relative},
                  {"shader_engines", present.shader_engines},
                  {"render_backends", present.render_backends},
                  {"compute_units", present.compute_units},
                  {"clock_mhz", present.clock_mhz},
                  {"retire_latency_cycles", calibration.retire_latency_cycles},
                  {"issue_cycles", calibration.issue_cycles},
                  {"fill_cost", rounded(calibration.fill_cost)},
                  {"error", rounded(calibration.error)},
                  {"times", times}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Result<std::optional<Calibration>> storedCalibration(const Gpu& gpu) {
  const std::filesystem::path path = calibrationPath(gpu);
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
    return std::optional<Calibration>();
  }
  const auto file = platform::readFile(path);
  const auto json = nlohmann::ordered_json::parse(file ? asText(*file) : "", nullptr, false);
  bool sound = true;
  const auto number = [&](const char* key, double most) {
    const auto found = json.find(key);
    const double value = found != json.end() && found->is_number() ? found->get<double>() : -1;
    sound &= value >= 0 && value <= most;
    return sound ? value : 0;
  };
  Calibration calibration{std::llround(number("retire_latency_cycles", 1e6)), std::llround(number("issue_cycles", 1e6)),
                          number("error", 1)};
  if (!sound) {
    return fail(path.string() + " is damaged; remove it, or run `rollscope calibrate` again");
  }
  return std::optional(std::move(calibration));
}

}  // namespace rollscope
