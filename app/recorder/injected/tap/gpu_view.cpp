#include "app/recorder/injected/tap/gpu_view.h"

#include <sys/mman.h>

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

Words GpuView::read(int descriptor, std::uint64_t address, std::size_t size_dwords) {
  const auto place = addresses_.find(address);
  if (!place || place->size_bytes / 4 < size_dwords || place->offset % 4 != 0) {
    return {};
  }
  const std::span<char> buffer = map(descriptor, place->handle, place->offset + place->size_bytes);
  return buffer.empty() ? Words() : Words(reinterpret_cast<const std::uint32_t*>(&buffer[place->offset]), size_dwords);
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
