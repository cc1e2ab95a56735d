// Reads GPU memory from inside the recorded program.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>

#include "app/recorder/injected/amdgpu/address_space.h"
#include "capture_format/support/bytes.h"

namespace rollscope::recorder {

// The ioctl that the program would have called without the tap.
int kernelIoctl(int descriptor, unsigned long request, void* argument);

// Reads one GPU's memory by GPU address, through the kernel interface alone. A buffer is mapped the
// first time that it is read, and stays so until the driver closes it.
class GpuView {
 public:
  GpuView() = default;
  GpuView(const GpuView&) = delete;
  GpuView& operator=(const GpuView&) = delete;
  ~GpuView();

  void apply(const drm_amdgpu_gem_va& call) { addresses_.apply(call); }
  void forget(std::uint32_t handle);
  // Empty if the words are not all in one buffer.
  Words read(int descriptor, std::uint64_t address, std::size_t size_dwords);

 private:
  std::span<char> map(int descriptor, std::uint32_t handle, std::uint64_t bytes);

  AddressSpace addresses_;
  std::unordered_map<std::uint32_t, std::span<char>> mapped_;
};

}  // namespace rollscope::recorder
