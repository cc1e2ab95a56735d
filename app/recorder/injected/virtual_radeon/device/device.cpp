#include "app/recorder/injected/virtual_radeon/device/device.h"

#include <cerrno>

#include "app/recorder/injected/amdgpu/submission.h"
#include "app/recorder/injected/virtual_radeon/device/playback.h"
#include "app/recorder/injected/virtual_radeon/device/queries.h"

namespace rollscope::recorder {
namespace {

template <typename T>
T& as(void* argument) {
  return *static_cast<T*>(argument);
}

}  // namespace

int VirtualDevice::control(unsigned number, void* argument) {
  switch (number) {
    case _IOC_NR(DRM_IOCTL_VERSION):
      return answerVersion(as<drm_version>(argument));
    case _IOC_NR(DRM_IOCTL_GET_CAP):
      return answerCapability(as<drm_get_cap>(argument));
    case _IOC_NR(DRM_IOCTL_GET_CLIENT):
      as<drm_client>(argument).auth = 1;
      return 0;
    case _IOC_NR(DRM_IOCTL_GEM_CLOSE):
      return memory_.close(as<drm_gem_close>(argument).handle);
    case _IOC_NR(DRM_IOCTL_PRIME_HANDLE_TO_FD):
      return memory_.exportBuffer(as<drm_prime_handle>(argument));
    case _IOC_NR(DRM_IOCTL_PRIME_FD_TO_HANDLE):
      return memory_.importBuffer(as<drm_prime_handle>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE):
      return sync_objects_.create(as<drm_syncobj_create>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_DESTROY):
      return sync_objects_.destroy(as<drm_syncobj_destroy>(argument).handle);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD):
      return sync_objects_.exportObject(as<drm_syncobj_handle>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE):
      return sync_objects_.importObject(as<drm_syncobj_handle>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_WAIT):
      return sync_objects_.wait(as<drm_syncobj_wait>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT):
      return sync_objects_.wait(as<drm_syncobj_timeline_wait>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_RESET):
      return sync_objects_.reset(as<drm_syncobj_array>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_SIGNAL):
      return sync_objects_.signal(as<drm_syncobj_array>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL):
      return sync_objects_.signal(as<drm_syncobj_timeline_array>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_QUERY):
      return sync_objects_.query(as<drm_syncobj_timeline_array>(argument));
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_TRANSFER):
      return sync_objects_.transfer(as<drm_syncobj_transfer>(argument));
    case KernelSyncEvent::kIoctlNumber:
      return sync_objects_.watch(as<KernelSyncEvent>(argument));
    default:
      return controlDriver(number - DRM_COMMAND_BASE, argument);
  }
}

int VirtualDevice::controlDriver(unsigned number, void* argument) {
  switch (number) {
    case DRM_AMDGPU_INFO:
      return answerInfo(gpu_, as<drm_amdgpu_info>(argument));
    case DRM_AMDGPU_GEM_CREATE:
      return memory_.create(as<drm_amdgpu_gem_create>(argument));
    case DRM_AMDGPU_GEM_USERPTR:
      return memory_.wrap(as<drm_amdgpu_gem_userptr>(argument));
    case DRM_AMDGPU_GEM_MMAP:
      return memory_.locate(as<drm_amdgpu_gem_mmap>(argument));
    case DRM_AMDGPU_GEM_METADATA:
      return memory_.exchangeMetadata(as<drm_amdgpu_gem_metadata>(argument));
    case DRM_AMDGPU_GEM_OP:
      return memory_.describe(as<drm_amdgpu_gem_op>(argument));
    case DRM_AMDGPU_GEM_VA:
      return memory_.map(as<drm_amdgpu_gem_va>(argument));
    case DRM_AMDGPU_CS:
      return submit(as<drm_amdgpu_cs>(argument));
    case DRM_AMDGPU_CTX: {
      auto& call = as<drm_amdgpu_ctx>(argument);
      const bool allocates = call.in.op == AMDGPU_CTX_OP_ALLOC_CTX;
      call.out.state = {};
      call.out.alloc.ctx_id = allocates ? ++last_id_ : 0;
      return 0;
    }
    case DRM_AMDGPU_BO_LIST:
      as<drm_amdgpu_bo_list>(argument).out.list_handle = ++last_id_;
      return 0;
    case DRM_AMDGPU_GEM_WAIT_IDLE:
      as<drm_amdgpu_gem_wait_idle>(argument).out = {};
      return 0;
    case DRM_AMDGPU_WAIT_CS:
      as<drm_amdgpu_wait_cs>(argument).out = {};
      return 0;
    case DRM_AMDGPU_WAIT_FENCES:
      as<drm_amdgpu_wait_fences>(argument).out = {.status = 1};
      return 0;
    case DRM_AMDGPU_FENCE_TO_HANDLE:
      return sync_objects_.convertFence(as<drm_amdgpu_fence_to_handle>(argument));
    case DRM_AMDGPU_VM:
    case DRM_AMDGPU_SCHED:
      return 0;
    default:
      return EINVAL;
  }
}

int VirtualDevice::submit(drm_amdgpu_cs& call) {
  std::vector<std::uint32_t> words;
  std::vector<std::uint32_t> storage;
  const GpuMemoryReader read = [&](std::uint64_t address, std::size_t size) {
    return memory_.read(address, size, storage);
  };
  forEachInChunks<drm_amdgpu_cs_chunk_ib>(call.in, AMDGPU_CHUNK_ID_IB, [&](const auto& buffer) {
    if (holdsPm4(buffer)) {
      appendIndirectBuffer(buffer, read, words);
    }
  });
  playMemoryWrites(words, gpu_, read, [&](std::uint64_t address, Bytes bytes) { memory_.write(address, bytes); });

  const std::uint64_t sequence = ++last_sequence_;
  forEachInChunks<drm_amdgpu_cs_chunk_fence>(call.in, AMDGPU_CHUNK_ID_FENCE, [&](const auto& fence) {
    memory_.writeToBuffer(fence.handle, fence.offset, bytesOf(sequence));
  });
  forEachInChunks<drm_amdgpu_cs_chunk_sem>(call.in, AMDGPU_CHUNK_ID_SYNCOBJ_OUT,
                                           [&](const auto& object) { sync_objects_.signal(object.handle, 0); });
  forEachInChunks<drm_amdgpu_cs_chunk_syncobj>(
      call.in, AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL,
      [&](const auto& object) { sync_objects_.signal(object.handle, object.point); });
  call.out.handle = sequence;
  return 0;
}

}  // namespace rollscope::recorder
