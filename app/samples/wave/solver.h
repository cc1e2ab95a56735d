// The wave sample's variants, run on the GPU.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "app/samples/common/gpu.h"
#include "app/samples/wave/reference.h"

namespace rollscope::samples {

struct Kernel {
  const char* name;
  std::span<const std::uint32_t> spirv;
  std::uint32_t steps;
  std::uint32_t cells_per_workgroup;
  bool swaps_buffers;  // leaves its result in the buffer that it did not start from
};

// What stands between one dispatch and the next.
enum class Separator { kSubmit, kBarrier, kNothing };

struct Variant {
  std::string name;
  Kernel kernel;
  Separator separator;
};

const std::vector<Variant>& variants();

class Solver {
 public:
  Solver(Gpu& gpu, const Variant& variant, std::uint32_t cells);

  // The next frame starts from these cells.
  void restart(std::span<const Cell> cells);
  // Runs one frame and waits for it. The result lasts until the next call.
  std::span<const Cell> advanceFrame();

 private:
  void beginDispatches(VkCommandBuffer commands) const;
  void copy(VkCommandBuffer commands, const Buffer& from, const Buffer& to) const;

  Gpu& gpu_;
  const Variant& variant_;
  std::uint32_t cells_;
  std::array<Buffer, 2> buffers_;
  Buffer staging_;
  std::array<VkDescriptorSet, 2> sets_{};  // set i starts from buffer i
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
  std::uint32_t current_ = 0;
  bool needs_upload_ = false;
};

}  // namespace rollscope::samples
