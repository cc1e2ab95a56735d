#include "app/recorder/injected/virtual_radeon/device/sync_objects.h"

#include <fcntl.h>
#include <linux/sync_file.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <string>
#include <string_view>

#include "app/recorder/injected/amdgpu/submission.h"

namespace rollscope::recorder {
namespace {

// A sync file is signalled when it is readable.
int signalledFile() { return eventfd(1, EFD_CLOEXEC); }

bool isEventFile(int descriptor) {
  constexpr std::string_view kName = "anon_inode:[eventfd]";
  char target[kName.size() + 1] = {};
  return readlink(("/proc/self/fd/" + std::to_string(descriptor)).c_str(), target, kName.size()) > 0 && target == kName;
}

std::uint64_t pointOf(const drm_syncobj_handle& call) {
  return (call.flags & KernelSyncHandle::kHasPoint) != 0 ? reinterpret_cast<const KernelSyncHandle&>(call).point : 0;
}

std::int64_t steadyNs(std::chrono::nanoseconds from_now = {}) {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch() + from_now).count();
}

}  // namespace

int controlSyncFile(int descriptor, unsigned long request, void* argument) {
  if ((request != SYNC_IOC_MERGE && request != SYNC_IOC_FILE_INFO) || !isEventFile(descriptor)) {
    return ENOTTY;
  }
  if (request == SYNC_IOC_MERGE) {
    auto& call = *static_cast<sync_merge_data*>(argument);
    if (!isEventFile(call.fd2)) {
      return ENOENT;
    }
    call.fence = signalledFile();
    return call.fence >= 0 ? 0 : errno;
  }
  auto& call = *static_cast<sync_file_info*>(argument);
  if (call.num_fences != 0) {
    userArray<sync_fence_info>(call.sync_fence_info, 1)[0] = {"gfx", "amdgpu", 1, 0, static_cast<__u64>(steadyNs())};
  }
  call = {"virtual", 1, 0, 1, 0, call.sync_fence_info};
  return 0;
}

void SyncObjects::State::tellWatchers() {
  std::erase_if(watchers, [this](const Watcher& watcher) {
    return reached(watcher.point) && eventfd_write(fileno(watcher.event.get()), 1) == 0;
  });
}

std::uint32_t SyncObjects::add(std::shared_ptr<State> state) {
  states_[++last_handle_] = std::move(state);
  return last_handle_;
}

SyncObjects::State* SyncObjects::find(std::uint32_t handle) {
  const auto found = states_.find(handle);
  return found != states_.end() ? found->second.get() : nullptr;
}

int SyncObjects::create(drm_syncobj_create& call) {
  const std::scoped_lock lock(mutex_);
  call.handle = add(std::make_shared<State>(State{.signalled = (call.flags & DRM_SYNCOBJ_CREATE_SIGNALED) != 0}));
  return 0;
}

int SyncObjects::destroy(std::uint32_t handle) {
  const std::scoped_lock lock(mutex_);
  return states_.erase(handle) != 0 ? 0 : EINVAL;
}

int SyncObjects::exportObject(drm_syncobj_handle& call) {
  const std::scoped_lock lock(mutex_);
  const State* state = find(call.handle);
  if (state == nullptr) {
    return ENOENT;
  }
  const bool sync_file = (call.flags & DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE) != 0;
  if (sync_file && !state->reached(pointOf(call))) {
    return EINVAL;
  }
  call.fd = sync_file ? signalledFile() : memfd_create("rollscope-sync-object", MFD_CLOEXEC);
  if (call.fd < 0) {
    return errno;
  }
  if (!sync_file) {
    exported_[identityOf(call.fd)] = states_[call.handle];
  }
  return 0;
}

int SyncObjects::importObject(drm_syncobj_handle& call) {
  if ((call.flags & DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE) != 0) {
    return signal(call.handle, pointOf(call));
  }
  const std::scoped_lock lock(mutex_);
  // Nothing here could ever signal another process's object, so it starts signalled.
  const auto found = exported_.find(identityOf(call.fd));
  call.handle = add(found != exported_.end() ? found->second : std::make_shared<State>(State{.signalled = true}));
  return 0;
}

int SyncObjects::convertFence(drm_amdgpu_fence_to_handle& call) {
  if (call.in.what == AMDGPU_FENCE_TO_HANDLE_GET_SYNCOBJ) {
    const std::scoped_lock lock(mutex_);
    call.out.handle = add(std::make_shared<State>(State{.signalled = true}));
    return 0;
  }
  const int file = signalledFile();
  call.out.handle = file;
  return file >= 0 ? 0 : errno;
}

int SyncObjects::wait(drm_syncobj_wait& call) {
  drm_syncobj_timeline_wait at_point_zero{.handles = call.handles,
                                          .timeout_nsec = call.timeout_nsec,
                                          .count_handles = call.count_handles,
                                          .flags = call.flags};
  const int error = wait(at_point_zero);
  call.first_signaled = at_point_zero.first_signaled;
  return error;
}

int SyncObjects::wait(drm_syncobj_timeline_wait& call) {
  const auto handles = userArray<const std::uint32_t>(call.handles, call.count_handles);
  const auto points = userArray<const std::uint64_t>(call.points, call.points != 0 ? call.count_handles : 0);
  const std::size_t needed = (call.flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL) != 0 ? handles.size() : 1;
  const bool awaits_work =
      (call.flags & (DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT | DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE)) != 0;
  int error = 0;
  const auto settled = [&] {
    std::size_t ready = 0;
    for (std::size_t i = 0; i < handles.size(); ++i) {
      const State* state = find(handles[i]);
      if (state == nullptr) {
        error = ENOENT;
      } else if (!state->reached(points.empty() ? 0 : points[i])) {
        error = awaits_work || error != 0 ? error : EINVAL;
      } else if (ready++ == 0) {
        call.first_signaled = i;
      }
    }
    return error != 0 || ready >= needed;
  };
  // The deadline is absolute, on the monotonic clock.
  const std::chrono::steady_clock::time_point deadline{std::chrono::nanoseconds(call.timeout_nsec)};
  std::unique_lock lock(mutex_);
  return changed_.wait_until(lock, deadline, settled) ? error : ETIME;
}

int SyncObjects::query(const drm_syncobj_timeline_array& call) {
  const std::scoped_lock lock(mutex_);
  auto point = userArray<std::uint64_t>(call.points, call.count_handles).begin();
  for (const std::uint32_t handle : userArray<const std::uint32_t>(call.handles, call.count_handles)) {
    const State* state = find(handle);
    if (state == nullptr) {
      return ENOENT;
    }
    *point++ = state->point;
  }
  return 0;
}

int SyncObjects::reset(const drm_syncobj_array& call) {
  const std::scoped_lock lock(mutex_);
  for (const std::uint32_t handle : userArray<const std::uint32_t>(call.handles, call.count_handles)) {
    State* state = find(handle);
    if (state == nullptr) {
      return ENOENT;
    }
    state->signalled = false;
    state->point = 0;
  }
  return 0;
}

int SyncObjects::signal(const drm_syncobj_array& call) {
  return signal(drm_syncobj_timeline_array{.handles = call.handles, .count_handles = call.count_handles});
}

int SyncObjects::signal(const drm_syncobj_timeline_array& call) {
  const auto handles = userArray<const std::uint32_t>(call.handles, call.count_handles);
  const auto points = userArray<const std::uint64_t>(call.points, call.points != 0 ? call.count_handles : 0);
  for (std::size_t i = 0; i < handles.size(); ++i) {
    if (const int error = signal(handles[i], points.empty() ? 0 : points[i])) {
      return error;
    }
  }
  return 0;
}

int SyncObjects::signal(std::uint32_t handle, std::uint64_t point) {
  const std::scoped_lock lock(mutex_);
  State* state = find(handle);
  if (state == nullptr) {
    return ENOENT;
  }
  state->signalled = true;
  state->point = std::max(state->point, point);
  state->tellWatchers();
  changed_.notify_all();
  return 0;
}

int SyncObjects::transfer(const drm_syncobj_transfer& call) {
  constexpr std::chrono::seconds kKernelsPatience(5);
  drm_syncobj_timeline_wait source{.handles = reinterpret_cast<std::uintptr_t>(&call.src_handle),
                                   .points = reinterpret_cast<std::uintptr_t>(&call.src_point),
                                   .timeout_nsec = steadyNs(kKernelsPatience),
                                   .count_handles = 1,
                                   .flags = call.flags};
  const int error = wait(source);
  return error != 0 ? error : signal(call.dst_handle, call.dst_point);
}

int SyncObjects::watch(const KernelSyncEvent& call) {
  const std::scoped_lock lock(mutex_);
  State* state = find(call.handle);
  if (state == nullptr) {
    return ENOENT;
  }
  // The caller may close its own descriptor meanwhile.
  std::FILE* event = isEventFile(call.fd) ? fdopen(fcntl(call.fd, F_DUPFD_CLOEXEC, 0), "w") : nullptr;
  if (event == nullptr) {
    return EINVAL;
  }
  state->watchers.push_back({call.point, {event, [](std::FILE* file) { std::fclose(file); }}});
  state->tellWatchers();
  return 0;
}

}  // namespace rollscope::recorder
