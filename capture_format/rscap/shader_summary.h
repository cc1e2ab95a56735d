// The bits of the messages of shader_summary.proto. Captures store these values.
#pragma once

#include <cstdint>

#include "capture_format/rscap/shader_summary.proto.h"

namespace rollscope::spirv {

// Ways to touch a buffer, as bits.
inline constexpr std::uint32_t kRead = 1;
inline constexpr std::uint32_t kWrite = 2;
inline constexpr std::uint32_t kAtomicWrite = 4;
inline constexpr std::uint32_t kAtomicRead = 8;
inline constexpr std::uint32_t kAnyWrite = kWrite | kAtomicWrite;
inline constexpr std::uint32_t kAnyRead = kRead | kAtomicRead;

// Things that a shader does, as bits.
inline constexpr std::uint32_t kUsesSharedMemory = 1;
inline constexpr std::uint32_t kUsesStorageImages = 2;  // storage texel buffers too
inline constexpr std::uint32_t kUsesDeviceAddresses = 4;
inline constexpr std::uint32_t kUsesUntracedPointers = 8;
inline constexpr std::uint32_t kIndexesLargeDescriptorArray = 16;
inline constexpr std::uint32_t kOrdersBuffersInSubgroups = 32;
inline constexpr std::uint32_t kFencesBuffersDeviceWide = 64;
inline constexpr std::uint32_t kUsesAtomicResults = 128;
inline constexpr std::uint32_t kListsAllMemory = 256;  // older summaries leave out images, shared memory and addresses
inline constexpr std::uint32_t kFencesSharedMemoryAlone = 512;  // with no barrier after the fence
inline constexpr std::uint32_t kUsesSharedAtomicResults = 1024;
inline constexpr std::uint32_t kSamplesUntracedImages = 2048;

inline bool hasDescriptor(const BufferUse& use) { return use.space != Space::kShared && use.space != Space::kAddress; }
inline bool isReadOnly(const BufferUse& use) { return use.uniform || use.sampled; }

}  // namespace rollscope::spirv
