#include "app/recorder/injected/virtual_radeon/device/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "app/recorder/injected/amdgpu/submission.h"

namespace rollscope::recorder {
namespace {

// Offsets are never used twice, and only pages that are touched take memory.
constexpr std::uint64_t kFileBytes = std::uint64_t{1} << 56;
constexpr std::uint64_t kLargestBufferBytes = std::uint64_t{1} << 40;

std::uint64_t wholePages(std::uint64_t bytes) {
  const std::uint64_t page = getpagesize();
  return (bytes + page - 1) / page * page;
}

int createSparseFile(const char* name, std::uint64_t bytes) {
  const int file = memfd_create(name, MFD_CLOEXEC);
  if (file >= 0 && ftruncate(file, static_cast<off_t>(bytes)) != 0) {
    close(file);
    return -1;
  }
  return file;
}

}  // namespace

DeviceMemory::DeviceMemory()
    : file_(createSparseFile("rollscope-virtual-radeon", kFileBytes)),
      identity_(identityOf(file_)),
      used_bytes_(static_cast<std::atomic<std::uint64_t>*>(
          mmap(nullptr, sizeof *used_bytes_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {}

DeviceMemory::~DeviceMemory() {
  munmap(used_bytes_, sizeof *used_bytes_);
  ::close(file_);
}

int DeviceMemory::reopen(int flags) const {
  return open(("/proc/self/fd/" + std::to_string(file_)).c_str(), O_RDWR | (flags & O_CLOEXEC));
}

std::uint32_t DeviceMemory::add(Buffer buffer) {
  if (buffer.request.bo_size > kLargestBufferBytes || used_bytes_ == MAP_FAILED) {
    return 0;
  }
  const std::uint64_t bytes = wholePages(buffer.request.bo_size);
  buffer.file_offset = used_bytes_->fetch_add(bytes);
  if (buffer.file_offset + bytes > kFileBytes) {
    return 0;
  }
  const std::scoped_lock lock(mutex_);
  buffers_[++last_handle_] = buffer;
  return last_handle_;
}

DeviceMemory::Buffer* DeviceMemory::find(std::uint32_t handle) {
  const auto found = buffers_.find(handle);
  return found != buffers_.end() ? &found->second : nullptr;
}

int DeviceMemory::create(drm_amdgpu_gem_create& call) {
  call.out = {.handle = add({.request = call.in})};
  return call.out.handle != 0 ? 0 : ENOMEM;
}

int DeviceMemory::wrap(drm_amdgpu_gem_userptr& call) {
  call.handle = add({.request = {.bo_size = call.size, .domains = AMDGPU_GEM_DOMAIN_GTT}, .user_address = call.addr});
  return call.handle != 0 ? 0 : ENOMEM;
}

int DeviceMemory::close(std::uint32_t handle) {
  const std::scoped_lock lock(mutex_);
  const Buffer* buffer = find(handle);
  if (buffer == nullptr) {
    return EINVAL;
  }
  fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(buffer->file_offset),
            static_cast<off_t>(wholePages(buffer->request.bo_size)));
  buffers_.erase(handle);
  std::erase_if(exported_, [&](const auto& entry) { return entry.second == handle; });
  return 0;
}

int DeviceMemory::locate(drm_amdgpu_gem_mmap& call) {
  const std::scoped_lock lock(mutex_);
  const Buffer* buffer = find(call.in.handle);
  if (buffer == nullptr) {
    return ENOENT;
  }
  call.out.addr_ptr = buffer->file_offset;
  return buffer->user_address == 0 && (buffer->request.domain_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS) == 0 ? 0 : EPERM;
}

int DeviceMemory::exchangeMetadata(drm_amdgpu_gem_metadata& call) {
  const std::scoped_lock lock(mutex_);
  Buffer* buffer = find(call.handle);
  if (buffer == nullptr) {
    return ENOENT;
  }
  if (call.op == AMDGPU_GEM_METADATA_OP_SET_METADATA) {
    buffer->metadata = call.data;
  } else {
    call.data = buffer->metadata;
  }
  return 0;
}

int DeviceMemory::describe(const drm_amdgpu_gem_op& call) {
  const std::scoped_lock lock(mutex_);
  const Buffer* buffer = find(call.handle);
  if (buffer == nullptr) {
    return ENOENT;
  }
  if (call.op == AMDGPU_GEM_OP_GET_GEM_CREATE_INFO) {
    userArray<drm_amdgpu_gem_create_in>(call.value, 1)[0] = buffer->request;
  }
  return 0;
}

int DeviceMemory::map(const drm_amdgpu_gem_va& call) {
  const std::scoped_lock lock(mutex_);
  addresses_.apply(call);
  return 0;
}

int DeviceMemory::exportBuffer(drm_prime_handle& call) {
  const std::scoped_lock lock(mutex_);
  const Buffer* buffer = find(call.handle);
  if (buffer == nullptr) {
    return ENOENT;
  }
  call.fd = createSparseFile("rollscope-shared-buffer", buffer->request.bo_size);
  if (call.fd < 0) {
    return errno;
  }
  exported_[identityOf(call.fd)] = call.handle;
  return 0;
}

int DeviceMemory::importBuffer(drm_prime_handle& call) {
  const std::scoped_lock lock(mutex_);
  const off_t bytes = lseek(call.fd, 0, SEEK_END);
  if (bytes < 0) {
    return EBADF;
  }
  // Another process's buffer becomes a blank one of the same size.
  std::uint32_t& handle = exported_[identityOf(call.fd)];
  if (handle == 0) {
    handle = add({.request = {.bo_size = static_cast<std::uint64_t>(bytes), .domains = AMDGPU_GEM_DOMAIN_GTT}});
  }
  call.handle = handle;
  return handle != 0 ? 0 : ENOMEM;
}

Words DeviceMemory::read(std::uint64_t address, std::size_t size_dwords, std::vector<std::uint32_t>& storage) {
  const std::scoped_lock lock(mutex_);
  const auto place = addresses_.find(address);
  const Buffer* buffer = place && place->size_bytes / 4 >= size_dwords ? find(place->handle) : nullptr;
  if (buffer == nullptr) {
    return {};
  }
  storage.resize(size_dwords);
  const ssize_t bytes =
      pread(file_, storage.data(), size_dwords * 4, static_cast<off_t>(buffer->file_offset + place->offset));
  return bytes == static_cast<ssize_t>(size_dwords * 4) ? Words(storage) : Words();
}

void DeviceMemory::write(std::uint64_t address, Bytes bytes) {
  const std::scoped_lock lock(mutex_);
  if (const auto place = addresses_.find(address); place && place->size_bytes >= bytes.size()) {
    writeToBuffer(place->handle, place->offset, bytes);
  }
}

void DeviceMemory::writeToBuffer(std::uint32_t handle, std::uint64_t offset, Bytes bytes) {
  const std::scoped_lock lock(mutex_);
  const Buffer* buffer = find(handle);
  if (buffer == nullptr || offset + bytes.size() > buffer->request.bo_size) {
    return;
  }
  if (buffer->user_address != 0) {
    std::memcpy(userArray<char>(buffer->user_address + offset, bytes.size()).data(), bytes.data(), bytes.size());
  } else {
    [[maybe_unused]] const ssize_t written =
        pwrite(file_, bytes.data(), bytes.size(), static_cast<off_t>(buffer->file_offset + offset));
  }
}

}  // namespace rollscope::recorder
