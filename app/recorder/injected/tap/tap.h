// The tap, which records the packets that a driver hands to the kernel.
#pragma once

#include <amdgpu_drm.h>
#include <sys/types.h>

#include <map>
#include <mutex>
#include <optional>

#include "app/recorder/injected/common/process_stream.h"
#include "app/recorder/injected/tap/buffer_pool.h"
#include "app/recorder/injected/tap/gpu_view.h"
#include "capture_format/rscap/table_builder.h"

namespace rollscope::recorder {

// Copies each submission to an amdgpu device into the process's stream, as a batch of its own.
// Safe to call from any thread.
class Tap {
 public:
  static Tap& instance();

  // Passes on a DRM ioctl, and learns from it if it is for an amdgpu device.
  int control(int descriptor, unsigned long request, void* argument);

  bool hasGpu();
  // True if that was the last requested frame, all of which is then on disk.
  bool endFrame();

 private:
  // Null for any other file or device.
  GpuView* findGpu(int descriptor);
  int submit(GpuView& gpu, int descriptor, unsigned long request, drm_amdgpu_cs& call);
  void describeDevice(int descriptor, ProcessStream& stream);
  rscap::QueueId queueOf(const drm_amdgpu_cs_chunk_ib& buffer);

  const FrameRange wanted_ = requestedFrames();
  std::mutex mutex_;
  std::map<dev_t, std::optional<GpuView>> devices_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, rscap::QueueId> queues_;
  rscap::TableBuilder tables_;
  ProcessStream* stream_ = nullptr;
  std::uint32_t frame_ = 0;
  BufferPool buffers_;
  bool reported_loss_ = false;
};

}  // namespace rollscope::recorder
