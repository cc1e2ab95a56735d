// The virtual Radeon, as a driver sees it through ioctls.
#pragma once

#include <atomic>

#include "app/recorder/injected/virtual_radeon/device/memory.h"
#include "app/recorder/injected/virtual_radeon/device/sync_objects.h"
#include "app/recorder/protocol/virtual_gpus.h"

namespace rollscope::recorder {

// The amdgpu kernel driver's side of the ioctl interface, for a GPU that finishes all work at once
// and runs no shader. Safe to call from any thread.
class VirtualDevice {
 public:
  explicit VirtualDevice(const VirtualGpu& gpu) : gpu_(gpu) {}

  int open(int flags) const { return memory_.reopen(flags); }
  FileIdentity identity() const { return memory_.identity(); }

  // Answers the ioctl with this number. Gives 0 or an errno value.
  int control(unsigned number, void* argument);

 private:
  int controlDriver(unsigned number, void* argument);
  int submit(drm_amdgpu_cs& call);

  const VirtualGpu& gpu_;
  DeviceMemory memory_;
  SyncObjects sync_objects_;
  std::atomic<std::uint32_t> last_id_ = 0;
  std::atomic<std::uint64_t> last_sequence_ = 0;
};

}  // namespace rollscope::recorder
