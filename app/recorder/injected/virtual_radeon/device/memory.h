// The virtual Radeon's buffers and their addresses.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "app/recorder/injected/amdgpu/address_space.h"
#include "app/recorder/injected/common/file_identity.h"
#include "capture_format/support/bytes.h"

namespace rollscope::recorder {

// The virtual GPU's buffers. All lie in one huge sparse file, which also stands for the device
// node: a buffer's map offset is its place in the file, so the program's mmap needs no help.
// Functions named after an ioctl's job give 0 or an errno value.
class DeviceMemory {
 public:
  DeviceMemory();
  ~DeviceMemory();

  int reopen(int flags) const;
  FileIdentity identity() const { return identity_; }

  int create(drm_amdgpu_gem_create& call);
  int wrap(drm_amdgpu_gem_userptr& call);
  int close(std::uint32_t handle);
  int locate(drm_amdgpu_gem_mmap& call);
  int exchangeMetadata(drm_amdgpu_gem_metadata& call);
  int describe(const drm_amdgpu_gem_op& call);
  int map(const drm_amdgpu_gem_va& call);
  int exportBuffer(drm_prime_handle& call);
  int importBuffer(drm_prime_handle& call);

  // Reads into `storage`. Empty if the words are not all in one buffer.
  Words read(std::uint64_t address, std::size_t size_dwords, std::vector<std::uint32_t>& storage);
  // A write that misses every buffer is dropped.
  void write(std::uint64_t address, Bytes bytes);
  void writeToBuffer(std::uint32_t handle, std::uint64_t offset, Bytes bytes);

 private:
  struct Buffer {
    drm_amdgpu_gem_create_in request{};
    std::uint64_t file_offset = 0;
    std::uint64_t user_address = 0;  // not zero for memory that the program owns
    decltype(drm_amdgpu_gem_metadata::data) metadata{};
  };

  // Gives the new handle, or 0 if there is no room.
  std::uint32_t add(Buffer buffer);
  Buffer* find(std::uint32_t handle);

  int file_;
  FileIdentity identity_;
  std::atomic<std::uint64_t>* used_bytes_;  // shared with forked children, as the file is

  std::recursive_mutex mutex_;
  std::uint32_t last_handle_ = 0;
  std::unordered_map<std::uint32_t, Buffer> buffers_;
  std::map<FileIdentity, std::uint32_t> exported_;
  AddressSpace addresses_;
};

template <typename T>
Bytes bytesOf(const T& value) {
  return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

}  // namespace rollscope::recorder
