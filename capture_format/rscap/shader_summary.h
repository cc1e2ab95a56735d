#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What reading a compute shader tells about the memory that it touches. Captures store these values.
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

// One buffer descriptor that the shader can reach.
struct BufferUse {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t element = 0;
  std::string name;
  bool uniform = false;
  bool coherent = false;
  bool chosen_at_run_time = false;  // one of an array of descriptors, which the shader may or may not pick
  std::uint32_t uses = 0;

  // Equal for two buffers if every access to both has the same index expression.
  std::uint64_t index_signature = 0;
  // A bit for each instruction that stores at one index while another touches a different one, or is
  // that other one. Instructions share bits if there are more than 32.
  std::uint32_t suspect_sites = 0;
  std::uint32_t element_bytes = 0;  // if the buffer is one array and nothing else

  static void fields(auto& self, auto&& field) {
    field(1, self.set);
    field(2, self.binding);
    field(3, self.element);
    field(4, self.name);
    field(5, self.uniform);
    field(6, self.coherent);
    field(7, self.chosen_at_run_time);
    field(8, self.uses);
    field(9, self.index_signature);
    field(10, self.suspect_sites);
    field(11, self.element_bytes);
  }
};

struct ShaderSummary {
  std::vector<BufferUse> buffers;
  std::uint32_t traits = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.buffers);
    field(2, self.traits);
  }
};

}  // namespace rollscope::spirv
