#include "app/recorder/protocol/virtual_gpus.h"

#include <algorithm>
#include <tuple>

namespace rollscope::recorder {

std::span<const VirtualGpu> virtualGpus() {
  // Never freed: a driver's threads may still ask while the program exits.
  static const auto* gpus = new std::vector<VirtualGpu>{
#include "resources/virtual_radeons/devices.inc"
  };
  return *gpus;
}

const VirtualGpu* findVirtualGpu(std::string_view name) {
  const auto gpus = virtualGpus();
  const auto found = std::find_if(gpus.begin(), gpus.end(), [&](const VirtualGpu& gpu) { return gpu.name == name; });
  return found != gpus.end() ? &*found : nullptr;
}

const VirtualGpu& findNearestVirtualGpu(const KernelDeviceInfo& device, const KernelEngineInfo& graphics) {
  const auto apart = [](std::uint32_t a, std::uint32_t b) { return std::max(a, b) - std::min(a, b); };
  const auto distance = [&](const VirtualGpu& gpu) {
    return std::tuple(apart(gpu.graphics.hw_ip_version_major, graphics.hw_ip_version_major),
                      apart(gpu.device.family, device.family), gpu.device.external_rev > device.external_rev,
                      apart(gpu.device.external_rev, device.external_rev));
  };
  const auto gpus = virtualGpus();
  return *std::min_element(gpus.begin(), gpus.end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

}  // namespace rollscope::recorder
