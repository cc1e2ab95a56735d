// Makes one frame with every habit that Rollscope advises against or, given any argument, the same frame without them.
#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <span>

#include "app/samples/common/gpu.h"

// These need <cstdint> first.
#include <corner.vert.h>
#include <deep.frag.h>
#include <load.comp.h>
#include <plain.frag.h>

namespace rollscope::samples {
namespace {

constexpr VkRect2D kArea{{0, 0}, {1024, 1024}};
constexpr VkFormat kColour = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat kDepth = VK_FORMAT_D32_SFLOAT;
constexpr VkImageLayout kDrawn = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;

void transition(VkCommandBuffer commands, Image image, VkImageAspectFlags aspect, VkImageLayout from,
                VkImageLayout to) {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .image = image.handle,
                                     .subresourceRange = {aspect, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &barrier);
}

VkPipeline makeWalls(Gpu& gpu, std::span<const std::uint32_t> fragment_shader) {
  const std::array stages{gpu.makeStage(VK_SHADER_STAGE_VERTEX_BIT, corner_vert),
                          gpu.makeStage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment_shader)};
  const VkPipelineRenderingCreateInfo formats{
      VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1, &kColour, kDepth};
  const VkPipelineColorBlendAttachmentState blend{.colorWriteMask = 0xF};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineDepthStencilStateCreateInfo test{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, nullptr, 0, VK_TRUE, VK_TRUE, VK_COMPARE_OP_LESS};
  return gpu.makeTrianglePipeline("Walls", stages, {&blend, 1},
                                  {.pNext = &formats,
                                   .pRasterizationState = &raster,
                                   .pDepthStencilState = &test,
                                   .layout = gpu.makePipelineLayout({}, {})});
}

void draw(Gpu& gpu, VkCommandBuffer commands, bool badly) {
  constexpr VkImageUsageFlags kDepthUsage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  constexpr VkImageAspectFlags kDepthAspect = VK_IMAGE_ASPECT_DEPTH_BIT;
  const Image colour = gpu.makeImage(kColour, kArea.extent, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                     VK_IMAGE_ASPECT_COLOR_BIT, badly ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0);
  const Image depth = gpu.makeImage(kDepth, kArea.extent, kDepthUsage | VK_IMAGE_USAGE_SAMPLED_BIT, kDepthAspect);
  const Image unsampled = gpu.makeImage(kDepth, kArea.extent, kDepthUsage, kDepthAspect);
  transition(commands, colour, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_UNDEFINED, kDrawn);
  transition(commands, depth, kDepthAspect, VK_IMAGE_LAYOUT_UNDEFINED, kDrawn);
  transition(commands, unsampled, kDepthAspect, VK_IMAGE_LAYOUT_UNDEFINED, kDrawn);

  const VkViewport viewport{0, 0, 1024, 1024, 0, 1};
  VkPipeline walls = badly ? makeWalls(gpu, deep_frag) : makeWalls(gpu, plain_frag);
  constexpr std::uint32_t kTriangles = 2400;
  const std::uint32_t passes = badly ? 8 : 1;
  for (std::uint32_t pass = 0; pass < passes; ++pass) {
    const VkRenderingAttachmentInfo first{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, nullptr, colour.view, kDrawn};
    VkRenderingAttachmentInfo second{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, nullptr, depth.view, kDrawn};
    second.loadOp = pass == 0 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
    second.clearValue.depthStencil.depth = badly ? 0.5F : 1.0F;
    const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, kArea, 1, 0, 1, &first, &second};
    vkCmdBeginRendering(commands, &info);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, walls);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &kArea);
    const std::uint32_t instances = badly ? 1 : kTriangles;
    for (std::uint32_t done = 0; done < kTriangles / passes; done += instances) {
      vkCmdDraw(commands, 3, instances, 0, 0);
    }
    vkCmdEndRendering(commands);
  }
  if (badly) {
    transition(commands, unsampled, kDepthAspect, kDrawn, VK_IMAGE_LAYOUT_GENERAL);
  }
}

void compute(Gpu& gpu, VkCommandBuffer commands, bool badly) {
  const auto buffer = [&](const char* name) {
    return gpu.makeBuffer(name, 4 << 20, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::kDevice);
  };
  const std::array buffers{buffer("source"), buffer("result")};
  constexpr std::array<VkDescriptorSetLayoutBinding, 2> kBindings{
      {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
       {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
  VkDescriptorSetLayout set_layout = gpu.makeSetLayout(kBindings);
  VkDescriptorSet set = gpu.makeStorageSet(set_layout, buffers);
  VkPipelineLayout layout = gpu.makePipelineLayout({&set_layout, 1}, {});
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);

  using Sizes = std::array<std::uint32_t, 3>;  // threads, private words and shared words
  const auto run = [&](const char* name, const Sizes& bad, const Sizes& good) {
    constexpr std::array<VkSpecializationMapEntry, 3> kEntries{{{0, 0, 4}, {1, 4, 4}, {2, 8, 4}}};
    const VkSpecializationInfo constants{kEntries.size(), kEntries.data(), sizeof(Sizes), badly ? &bad : &good};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu.makeKernel(name, load_comp, layout, &constants));
    vkCmdDispatch(commands, 4096, 1, 1);
    const Access narrow{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    const Access broad{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    memoryBarrier(commands, badly ? broad : narrow, badly ? broad : narrow);
  };
  run("Array", {64, 200, 64}, {64, 4, 64});
  run("Pool", {64, 1, 8192}, {256, 1, 1024});
  run("Narrow", {8, 1, 64}, {64, 1, 64});
  run("Registers", {64, 60, 64}, {64, 8, 64});
}

}  // namespace
}  // namespace rollscope::samples

int main(int argc, char** /*argv*/) try {
  using namespace rollscope::samples;
  const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                  .synchronization2 = VK_TRUE,
                                                  .dynamicRendering = VK_TRUE};
  Gpu gpu("advised", VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT,
          {.api_version = VK_API_VERSION_1_3, .features = &features});
  VkCommandBuffer commands = gpu.begin();
  draw(gpu, commands, argc == 1);
  compute(gpu, commands, argc == 1);
  gpu.finish(commands);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "advised: %s\n", error.what());
  return 2;
}
