// Draws the ten passes of a small deferred renderer, which differ in what they cost and why.
// Usage: deferred HEIGHT FRAMES [mutable], where `mutable` gives the image "albedo" that flag.
#include <effects.frag.h>
#include <rollscope.h>
#include <shapes.vert.h>
#include <surface.frag.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "app/samples/common/gpu.h"

namespace rollscope::samples {
namespace {

// As in the shaders.
enum Shape : std::int32_t { kScreen, kTerrainFromSun, kTerrain, kSprites };
enum Effect : std::int32_t { kOcclusion, kLighting, kBright, kBlur, kToneMap, kSmooth };
constexpr std::uint32_t kInputs = 4;

constexpr VkFormat kBytes = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat kHalves = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat kDepth = VK_FORMAT_D32_SFLOAT;

struct PassRecipe {
  const char* name;
  std::uint32_t shrink;  // of each side of the screen
  std::vector<std::pair<const char*, VkFormat>> targets;
  Shape shape = kScreen;
  std::uint32_t sprites = 0;
  Effect effect = kOcclusion;
  std::vector<const char*> inputs;
};

std::vector<PassRecipe> frameRecipe() {
  return {
      {"Shadows", 1, {{"shadow map", kDepth}}, kTerrainFromSun},
      {"Geometry", 1, {{"albedo", kBytes}, {"normals", kHalves}, {"depth", kDepth}}, kTerrain},
      {"Occlusion", 2, {{"occlusion", VK_FORMAT_R8_UNORM}}, kScreen, 0, kOcclusion, {"depth"}},
      {"Lighting", 1, {{"light", kHalves}}, kScreen, 0, kLighting, {"albedo", "normals", "shadow map", "occlusion"}},
      {"Particles", 2, {{"sparks", kHalves}}, kSprites, 1000},
      {"Bright parts", 4, {{"bright", kHalves}}, kScreen, 0, kBright, {"light"}},
      {"Bloom", 4, {{"bloom", kHalves}}, kScreen, 0, kBlur, {"bright"}},
      {"Tone map", 1, {{"toned", kBytes}}, kScreen, 0, kToneMap, {"light", "bloom", "sparks"}},
      {"Antialiasing", 1, {{"final", kBytes}}, kScreen, 0, kSmooth, {"toned"}},
      {"Minimap", 8, {{"minimap", kBytes}}, kSprites, 50}};
}

bool isDepth(VkFormat format) { return format == kDepth; }
VkImageAspectFlags aspectOf(VkFormat format) {
  return isDepth(format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

class Deferred {
 public:
  Deferred(Gpu& gpu, std::uint32_t height, bool mutable_albedo) : gpu_(gpu), height_(height) {
    sampler_ = gpu.make(vkCreateSampler, vkDestroySampler,
                        VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kInputs,
                                               VK_SHADER_STAGE_FRAGMENT_BIT};
    set_layout_ = gpu.makeSetLayout({&binding, 1});
    const VkPushConstantRange constants{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(std::uint32_t)};
    layout_ = gpu.makePipelineLayout({&set_layout_, 1}, {&constants, 1});
    for (const PassRecipe& recipe : frameRecipe()) {
      for (const auto& [name, format] : recipe.targets) {
        const VkImageUsageFlags usage =
            isDepth(format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        const bool is_mutable = mutable_albedo && std::string(name) == "albedo";
        images_[name] = gpu.makeImage(format, extentOf(recipe), usage | VK_IMAGE_USAGE_SAMPLED_BIT, aspectOf(format),
                                      is_mutable ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0);
        gpu.setName(VK_OBJECT_TYPE_IMAGE, images_[name].handle, name);
      }
      passes_.push_back({recipe, makePipeline(recipe), recipe.inputs.empty() ? VK_NULL_HANDLE : makeInputs(recipe)});
    }
  }

  void drawFrame() {
    VkCommandBuffer commands = gpu_.begin();
    for (const Pass& pass : passes_) {
      gpu_.beginLabel(commands, pass.recipe.name);
      moveTargets(commands, pass.recipe, true);
      draw(commands, pass);
      moveTargets(commands, pass.recipe, false);
      gpu_.endLabel(commands);
    }
    gpu_.finish(commands);
  }

 private:
  struct Pass {
    PassRecipe recipe;
    VkPipeline pipeline;
    VkDescriptorSet inputs;
  };

  VkExtent2D extentOf(const PassRecipe& recipe) const {
    return {height_ * 16 / 9 / recipe.shrink, height_ / recipe.shrink};
  }

  static VkImageLayout drawnLayout(VkFormat format) {
    return isDepth(format) ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                           : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  }

  VkDescriptorSet makeInputs(const PassRecipe& recipe) {
    VkDescriptorSet set = gpu_.makeSet(set_layout_, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kInputs});
    std::array<VkDescriptorImageInfo, kInputs> images{};
    for (std::size_t index = 0; index < kInputs; ++index) {
      images[index] = {sampler_, images_.at(recipe.inputs[index % recipe.inputs.size()]).view,
                       VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    }
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .descriptorCount = kInputs,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                     .pImageInfo = images.data()};
    vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    return set;
  }

  VkPipeline makePipeline(const PassRecipe& recipe) {
    const std::array<std::int32_t, 2> choices{recipe.shape, recipe.effect};
    const std::array<VkSpecializationMapEntry, 2> entries{{{0, 0, 4}, {1, 4, 4}}};
    const VkSpecializationInfo constants{entries.size(), entries.data(), sizeof choices, choices.data()};
    std::vector stages{gpu_.makeStage(VK_SHADER_STAGE_VERTEX_BIT, shapes_vert)};
    if (recipe.shape == kScreen) {
      stages.push_back(gpu_.makeStage(VK_SHADER_STAGE_FRAGMENT_BIT, effects_frag));
    } else if (recipe.shape != kTerrainFromSun) {
      stages.push_back(gpu_.makeStage(VK_SHADER_STAGE_FRAGMENT_BIT, surface_frag));
    }
    for (VkPipelineShaderStageCreateInfo& stage : stages) {
      stage.pSpecializationInfo = &constants;
    }
    const bool has_depth = isDepth(recipe.targets.back().second);
    std::vector<VkFormat> formats;
    for (const auto& target : std::span(recipe.targets).first(recipe.targets.size() - (has_depth ? 1 : 0))) {
      formats.push_back(target.second);
    }
    const auto colours = static_cast<std::uint32_t>(formats.size());
    const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .colorAttachmentCount = colours,
                                                  .pColorAttachmentFormats = formats.data(),
                                                  .depthAttachmentFormat = has_depth ? kDepth : VK_FORMAT_UNDEFINED};
    const std::vector blends(colours, VkPipelineColorBlendAttachmentState{.blendEnable = recipe.shape == kSprites,
                                                                          .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                                          .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                                          .colorWriteMask = 0xF});
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = has_depth,
        .depthWriteEnable = has_depth,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    return gpu_.makeTrianglePipeline(
        recipe.name, stages, blends,
        {.pNext = &rendering, .pRasterizationState = &raster, .pDepthStencilState = &depth, .layout = layout_});
  }

  // A call for each image, which a driver can merge.
  void moveTargets(VkCommandBuffer commands, const PassRecipe& recipe, bool to_draw) const {
    const Access read{VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT};
    for (const auto& [name, format] : recipe.targets) {
      const Access drawn =
          isDepth(format)
              ? Access{VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
                       VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT}
              : Access{VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
      const auto [before, after] = to_draw ? std::pair(read, drawn) : std::pair(drawn, read);
      const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         nullptr,
                                         before.kinds,
                                         after.kinds,
                                         to_draw ? VK_IMAGE_LAYOUT_UNDEFINED : drawnLayout(format),
                                         to_draw ? drawnLayout(format) : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         images_.at(name).handle,
                                         {aspectOf(format), 0, 1, 0, 1}};
      vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 0, nullptr, 0, nullptr, 1, &barrier);
    }
  }

  void draw(VkCommandBuffer commands, const Pass& pass) const {
    const PassRecipe& recipe = pass.recipe;
    std::vector<VkRenderingAttachmentInfo> attachments;
    for (const auto& [name, format] : recipe.targets) {
      attachments.push_back(
          {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
           .imageView = images_.at(name).view,
           .imageLayout = drawnLayout(format),
           .loadOp = recipe.shape == kScreen ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_CLEAR,
           .clearValue = {.depthStencil = {isDepth(format) ? 1.0F : 0.0F, 0}}});
    }
    const bool has_depth = isDepth(recipe.targets.back().second);
    const VkRect2D area{{0, 0}, extentOf(recipe)};
    const VkRenderingInfo info{
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = area,
        .layerCount = 1,
        .colorAttachmentCount = static_cast<std::uint32_t>(attachments.size()) - (has_depth ? 1 : 0),
        .pColorAttachments = attachments.data(),
        .pDepthAttachment = has_depth ? &attachments.back() : nullptr};
    const VkViewport viewport{0, 0, static_cast<float>(area.extent.width), static_cast<float>(area.extent.height),
                              0, 1};
    const std::uint32_t cells = height_ / 3;  // along a side of the terrain
    vkCmdBeginRendering(commands, &info);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass.pipeline);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof cells, &cells);
    if (pass.inputs != VK_NULL_HANDLE) {
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &pass.inputs, 0, nullptr);
    }
    vkCmdDraw(commands, 6 * (has_depth ? cells * cells : std::max(recipe.sprites, 1U)), 1, 0, 0);
    vkCmdEndRendering(commands);
  }

  Gpu& gpu_;
  std::uint32_t height_;
  VkSampler sampler_ = VK_NULL_HANDLE;
  VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  std::map<std::string, Image> images_;
  std::vector<Pass> passes_;
};

}  // namespace
}  // namespace rollscope::samples

int main(int argc, char** argv) try {
  using namespace rollscope::samples;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                  .dynamicRendering = VK_TRUE};
  Gpu gpu("deferred", VK_QUEUE_GRAPHICS_BIT, {.api_version = VK_API_VERSION_1_3, .features = &features});
  Deferred renderer(gpu, std::stoi(arguments.at(0)), arguments.back() == "mutable");
  for (int frames = std::stoi(arguments.at(1)); frames > 0; --frames) {
    renderer.drawFrame();
    rollscopeEndFrame();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "deferred: %s\n", error.what());
  return 2;
}
