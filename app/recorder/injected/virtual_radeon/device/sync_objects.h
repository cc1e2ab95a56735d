// The virtual Radeon's fences and semaphores.
#pragma once

#include <amdgpu_drm.h>

#include <condition_variable>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "app/recorder/injected/common/file_identity.h"

namespace rollscope::recorder {

// The kernel's drm_syncobj_eventfd and drm_syncobj_handle, which are newer than Debian 12's header.
struct KernelSyncEvent {
  static constexpr unsigned kIoctlNumber = 0xCF;
  std::uint32_t handle, flags;
  std::uint64_t point;
  std::int32_t fd;
  std::uint32_t pad;
};

struct KernelSyncHandle {
  static constexpr std::uint32_t kHasPoint = 1 << 1;  // among the flags; an older caller's structure ends before it
  drm_syncobj_handle older;
  std::uint64_t point;
};

// Answers an ioctl on a sync file. ENOTTY if the descriptor is not like those that SyncObjects gives out.
int controlSyncFile(int descriptor, unsigned long request, void* argument);

// The kernel's sync objects, behind Vulkan's fences and semaphores. Work is done as soon as it is
// submitted, but a wait still blocks, since another thread may submit later. Each function gives 0
// or an errno value.
class SyncObjects {
 public:
  int create(drm_syncobj_create& call);
  int destroy(std::uint32_t handle);
  int exportObject(drm_syncobj_handle& call);
  int importObject(drm_syncobj_handle& call);
  int convertFence(drm_amdgpu_fence_to_handle& call);

  int wait(drm_syncobj_wait& call);
  int wait(drm_syncobj_timeline_wait& call);
  int query(const drm_syncobj_timeline_array& call);
  int reset(const drm_syncobj_array& call);
  int signal(const drm_syncobj_array& call);
  int signal(const drm_syncobj_timeline_array& call);
  int signal(std::uint32_t handle, std::uint64_t point);
  int transfer(const drm_syncobj_transfer& call);
  int watch(const KernelSyncEvent& call);

 private:
  struct Watcher {
    std::uint64_t point;
    std::shared_ptr<std::FILE> event;
  };

  struct State {
    bool signalled = false;
    std::uint64_t point = 0;
    std::vector<Watcher> watchers;

    bool reached(std::uint64_t wanted) const { return signalled && point >= wanted; }
    void tellWatchers();
  };

  std::uint32_t add(std::shared_ptr<State> state);
  State* find(std::uint32_t handle);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint32_t last_handle_ = 0;
  std::unordered_map<std::uint32_t, std::shared_ptr<State>> states_;
  std::map<FileIdentity, std::shared_ptr<State>> exported_;
};

}  // namespace rollscope::recorder
