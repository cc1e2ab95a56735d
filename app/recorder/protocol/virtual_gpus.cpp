#include "app/recorder/protocol/virtual_gpus.h"

#include <algorithm>
#include <bit>
#include <string>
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

card::Card describeCard(const KernelDeviceInfo& device, const KernelEngineInfo& graphics) {
  // The bitmap has a row for each of four engines and a column for each array. Further engines take the columns after.
  constexpr std::uint32_t kSide = 4;
  const std::uint32_t arrays = device.num_shader_arrays_per_engine;
  std::uint32_t engines = 0;
  for (std::uint32_t engine = 0; engine < device.num_shader_engines; ++engine) {
    std::uint32_t units = 0;
    for (std::uint32_t column = engine / kSide * arrays; column < std::min((engine / kSide + 1) * arrays, kSide);
         ++column) {
      units |= device.cu_bitmap[engine % kSide * kSide + column];
    }
    engines += units != 0 ? 1 : 0;
  }
  return {.relative = std::string(findNearestVirtualGpu(device, graphics).name),
          .device_id = device.device_id,
          .revision = device.pci_rev,
          .shader_engines = engines,
          .render_backends = static_cast<std::uint32_t>(std::popcount(device.enabled_rb_pipes_mask) +
                                                        std::popcount(device.enabled_rb_pipes_mask_hi)),
          .compute_units = device.cu_active_number,
          .clock_mhz = static_cast<std::uint32_t>(device.max_engine_clock / 1000)};
}

}  // namespace rollscope::recorder
