#include "app/recorder/tap/gpu_view.h"

#include <sys/mman.h>

#include <cstring>

namespace rollscope::recorder {

GpuView::~GpuView() {
  while (!mapped_.empty()) {
    forget(mapped_.begin()->first);
  }
}

void GpuView::forget(std::uint32_t handle) {
  if (const auto node = mapped_.extract(handle)) {
    munmap(node.mapped().data(), node.mapped().size());
  }
}

bool GpuView::read(int descriptor, std::uint64_t address, std::span<std::uint32_t> words) {
  const auto place = addresses_.find(address);
  if (!place || place->size_bytes < words.size_bytes()) {
    return false;
  }
  const std::span<char> buffer = map(descriptor, place->handle, place->offset + place->size_bytes);
  if (!buffer.empty()) {
    std::memcpy(words.data(), buffer.data() + place->offset, words.size_bytes());
  }
  return !buffer.empty();
}

std::span<char> GpuView::map(int descriptor, std::uint32_t handle, std::uint64_t bytes) {
  if (const auto found = mapped_.find(handle); found != mapped_.end() && found->second.size() >= bytes) {
    return found->second;
  }
  forget(handle);
  drm_amdgpu_gem_mmap call{.in = {.handle = handle}};
  if (kernelIoctl(descriptor, DRM_IOCTL_AMDGPU_GEM_MMAP, &call) != 0) {
    return {};
  }
  void* data = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, descriptor, static_cast<off_t>(call.out.addr_ptr));
  if (data == MAP_FAILED) {
    return {};
  }
  return mapped_[handle] = {static_cast<char*>(data), bytes};
}

}  // namespace rollscope::recorder
