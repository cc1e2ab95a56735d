// Reads a submission to the amdgpu kernel driver: its chunks, and the words of its indirect buffers.
#pragma once

#include <amdgpu_drm.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "capture_format/support/bytes.h"

namespace rollscope::recorder {

inline constexpr unsigned kDrmMajor = 226;

// The kernel interface passes pointers as 64-bit numbers.
template <typename T>
std::span<T> userArray(std::uint64_t address, std::size_t count) {
  return {reinterpret_cast<T*>(static_cast<std::uintptr_t>(address)), count};
}

// Calls `visit` with each item of type T in the chunks of one id.
template <typename T, typename Visit>
void forEachInChunks(const drm_amdgpu_cs_in& submission, std::uint32_t chunk_id, Visit visit) {
  for (const std::uint64_t address : userArray<const std::uint64_t>(submission.chunks, submission.num_chunks)) {
    const auto& chunk = userArray<const drm_amdgpu_cs_chunk>(address, 1)[0];
    if (chunk.chunk_id == chunk_id) {
      for (const T& item : userArray<const T>(chunk.chunk_data, chunk.length_dw * std::size_t{4} / sizeof(T))) {
        visit(item);
      }
    }
  }
}

// The other engines (copy, video) have packet formats of their own.
bool holdsPm4(const drm_amdgpu_cs_chunk_ib& buffer);

// Words of GPU memory, valid until the next call. Empty if they are not all there.
using GpuMemoryReader = std::function<Words(std::uint64_t address, std::size_t size_dwords)>;

inline constexpr int kMaxCallDepth = 8;
inline constexpr std::size_t kMaxSubmissionWords = std::size_t{1} << 26;

// Appends an indirect buffer's words in the order in which the GPU would read them, with each jump
// and call replaced by its target. False if a part was unreadable or beyond the limits above.
bool appendIndirectBuffer(const drm_amdgpu_cs_chunk_ib& buffer, const GpuMemoryReader& read,
                          std::vector<std::uint32_t>& words);

}  // namespace rollscope::recorder
