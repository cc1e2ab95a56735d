#include "app/recorder/injected/virtual_radeon/device/sync_objects.h"

#include <sys/eventfd.h>
#include <sys/mman.h>

#include <cerrno>
#include <chrono>

#include "app/recorder/injected/amdgpu/submission.h"

namespace rollscope::recorder {
namespace {

// A sync file is signalled when it is readable.
int signalledFile() { return eventfd(1, EFD_CLOEXEC); }

}  // namespace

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
  if (find(call.handle) == nullptr) {
    return ENOENT;
  }
  const bool sync_file = (call.flags & DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE) != 0;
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
    return signal(call.handle, 0);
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
  int error = 0;
  const auto settled = [&] {
    std::size_t ready = 0;
    for (std::size_t i = 0; i < handles.size(); ++i) {
      const State* state = find(handles[i]);
      if (state == nullptr) {
        error = ENOENT;
      } else if (state->signalled && (points.empty() || state->point >= points[i]) && ready++ == 0) {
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
    *state = {};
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
  *state = {.signalled = true, .point = std::max(state->point, point)};
  changed_.notify_all();
  return 0;
}

}  // namespace rollscope::recorder
