#include "app/samples/scene/renderer.h"

#include <fmt/format.h>
#include <quad.frag.h>
#include <quad.vert.h>

#include <array>

namespace rollscope::samples {
namespace {

constexpr VkFormat kColourFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;
constexpr VkRect2D kWholeTarget{{0, 0}, kTargetSize};

// As in quad.vert: a rectangle in clip space.
struct QuadConstants {
  float x, y, width, height, depth;
  std::uint32_t rgba;
};

QuadConstants toClipSpace(const Quad& quad) {
  const float pixel_width = 2.0F / kTargetSize.width;
  const float pixel_height = 2.0F / kTargetSize.height;
  return {quad.x * pixel_width - 1,
          quad.y * pixel_height - 1,
          quad.side_pixels * pixel_width,
          quad.side_pixels * pixel_height,
          quad.depth,
          quad.rgba};
}

// Six materials come from three ways to keep a clockwise quad and two depth comparisons. Each further
// six add a depth bias, too small to change which quad is in front.
VkPipelineRasterizationStateCreateInfo rasterisation(std::uint32_t material) {
  constexpr std::array<VkCullModeFlags, 3> kCullModes{VK_CULL_MODE_NONE, VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT};
  const VkCullModeFlags cull = kCullModes[material % 3];
  const std::uint32_t bias_steps = material / 6;
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .cullMode = cull,
          .frontFace = cull == VK_CULL_MODE_FRONT_BIT ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE,
          .depthBiasEnable = bias_steps > 0,
          .depthBiasConstantFactor = bias_steps / 64.0F,
          .lineWidth = 1};
}

VkPipelineDepthStencilStateCreateInfo depthTest(std::uint32_t material) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = VK_TRUE,
          .depthWriteEnable = VK_TRUE,
          .depthCompareOp = material % 2 == 0 ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_LESS_OR_EQUAL};
}

VkAttachmentDescription clearedAttachment(VkFormat format, VkAttachmentStoreOp store, VkImageLayout layout) {
  return {.format = format,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
          .storeOp = store,
          .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
          .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
          .finalLayout = layout};
}

}  // namespace

Renderer::Renderer(Gpu& gpu, std::uint32_t materials) : gpu_(gpu) {
  makeRenderPass();
  colour_ =
      gpu.makeImage(kColourFormat, kTargetSize, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                    VK_IMAGE_ASPECT_COLOR_BIT);
  const Image depth =
      gpu.makeImage(kDepthFormat, kTargetSize, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_ASPECT_DEPTH_BIT);
  const std::array views{colour_.view, depth.view};
  framebuffer_ = gpu.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                          VkFramebufferCreateInfo{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                  .renderPass = pass_,
                                                  .attachmentCount = views.size(),
                                                  .pAttachments = views.data(),
                                                  .width = kTargetSize.width,
                                                  .height = kTargetSize.height,
                                                  .layers = 1});
  const VkPushConstantRange constants{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(QuadConstants)};
  layout_ = gpu.makePipelineLayout({}, {&constants, 1});
  const std::array stages{gpu.makeStage(VK_SHADER_STAGE_VERTEX_BIT, quad_vert),
                          gpu.makeStage(VK_SHADER_STAGE_FRAGMENT_BIT, quad_frag)};
  for (std::uint32_t material = 0; material < materials; ++material) {
    materials_.push_back(makeMaterial(material, stages));
  }
}

void Renderer::makeRenderPass() {
  const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkAttachmentReference depth{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
  const std::array attachments{clearedAttachment(kColourFormat, VK_ATTACHMENT_STORE_OP_STORE, colour.layout),
                               clearedAttachment(kDepthFormat, VK_ATTACHMENT_STORE_OP_DONT_CARE, depth.layout)};
  const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = &colour,
                                     .pDepthStencilAttachment = &depth};
  constexpr VkPipelineStageFlags kStages = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT |
                                           VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                           VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
  constexpr VkAccessFlags kWrites = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
  const VkSubpassDependency after_last_frame{VK_SUBPASS_EXTERNAL, 0, kStages, kStages, kWrites, kWrites};
  pass_ = gpu_.make(vkCreateRenderPass, vkDestroyRenderPass,
                    VkRenderPassCreateInfo{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                           .attachmentCount = attachments.size(),
                                           .pAttachments = attachments.data(),
                                           .subpassCount = 1,
                                           .pSubpasses = &subpass,
                                           .dependencyCount = 1,
                                           .pDependencies = &after_last_frame});
}

VkPipeline Renderer::makeMaterial(std::uint32_t material, std::span<const VkPipelineShaderStageCreateInfo> stages) {
  const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
  const auto raster = rasterisation(material);
  const auto depth = depthTest(material);
  return gpu_.makeTrianglePipeline(
      fmt::format("Material {}", material).c_str(), stages, {&opaque, 1},
      {.pRasterizationState = &raster, .pDepthStencilState = &depth, .layout = layout_, .renderPass = pass_});
}

void Renderer::draw(std::span<const Quad> quads, bool repeat_scissor) {
  const std::array<VkClearValue, 2> clears{{{.color = {{0, 0, 0, 1}}}, {.depthStencil = {1, 0}}}};
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = pass_,
                                    .framebuffer = framebuffer_,
                                    .renderArea = kWholeTarget,
                                    .clearValueCount = clears.size(),
                                    .pClearValues = clears.data()};
  const VkViewport viewport{0, 0, kTargetSize.width, kTargetSize.height, 0, 1};

  VkCommandBuffer commands = gpu_.begin();
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  gpu_.beginLabel(commands, "Opaque");
  vkCmdSetViewport(commands, 0, 1, &viewport);
  VkPipeline bound = VK_NULL_HANDLE;
  for (const Quad& quad : quads) {
    if (repeat_scissor || bound == VK_NULL_HANDLE) {
      vkCmdSetScissor(commands, 0, 1, &kWholeTarget);
    }
    if (bound != materials_[quad.material]) {
      bound = materials_[quad.material];
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, bound);
    }
    const QuadConstants constants = toClipSpace(quad);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof constants, &constants);
    vkCmdDraw(commands, 6, 1, 0, 0);
  }
  gpu_.endLabel(commands);
  vkCmdEndRenderPass(commands);
  gpu_.finish(commands);
}

std::span<const std::uint8_t> Renderer::readPixels() {
  constexpr std::size_t kSizeBytes = std::size_t{4} * kTargetSize.width * kTargetSize.height;
  const Buffer pixels = gpu_.makeBuffer("pixels", kSizeBytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT, Memory::kHost);
  const VkImageMemoryBarrier drawn{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
                                   .oldLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                   .newLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                   .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .image = colour_.handle,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {kTargetSize.width, kTargetSize.height, 1}};

  VkCommandBuffer commands = gpu_.begin();
  gpu_.beginLabel(commands, "Read back");
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &drawn);
  vkCmdCopyImageToBuffer(commands, colour_.handle, drawn.newLayout, pixels.handle, 1, &region);
  memoryBarrier(commands, {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT},
                {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
  gpu_.endLabel(commands);
  gpu_.finish(commands);
  return {static_cast<const std::uint8_t*>(pixels.mapped), kSizeBytes};
}

}  // namespace rollscope::samples
