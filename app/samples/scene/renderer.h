// Draws the scene sample's quads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "app/samples/common/gpu.h"

namespace rollscope::samples {

inline constexpr VkExtent2D kTargetSize{1920, 1080};

struct Quad {
  std::uint32_t x;
  std::uint32_t y;
  std::uint32_t side_pixels;
  float depth;
  std::uint32_t rgba;
  std::uint32_t material;
};

// Draws opaque, depth-tested quads off screen. Its materials look alike, and differ in the fixed-function
// state that a Radeon keeps in a context.
class Renderer {
 public:
  Renderer(Gpu& gpu, std::uint32_t materials);

  // Draws one frame in the given order, and waits for it.
  void draw(std::span<const Quad> quads, bool repeat_scissor);
  // The last frame's pixels, as rows of RGBA bytes.
  std::span<const std::uint8_t> readPixels();

 private:
  void makeRenderPass();
  VkPipeline makeMaterial(std::uint32_t material, std::span<const VkPipelineShaderStageCreateInfo> stages);

  Gpu& gpu_;
  Image colour_;
  VkRenderPass pass_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  std::vector<VkPipeline> materials_;
};

}  // namespace rollscope::samples
