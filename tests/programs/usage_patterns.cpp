// Uses Vulkan in one of the ways that are awkward for a layer, and exits with 1 if its result is wrong.
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>

#include "app/samples/common/gpu.h"

// These need <cstdint> first.
#include <count.comp.h>
#include <point.vert.h>

namespace rollscope::samples {
namespace {

constexpr Access kShader{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
constexpr VkCommandBufferUsageFlags kSimultaneous = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
constexpr VkCommandBufferUsageFlags kOneTime = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;

// Constant, so that they lie in read-only memory, with the basic features at the far end of the chain.
constexpr VkPhysicalDeviceFeatures2 kBasic{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
constexpr VkPhysicalDeviceVulkan11Features kVulkan11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                                     .pNext = const_cast<VkPhysicalDeviceFeatures2*>(&kBasic),
                                                     .multiview = VK_TRUE};
constexpr VkPhysicalDeviceVulkan12Features kVulkan12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                     .pNext = const_cast<VkPhysicalDeviceVulkan11Features*>(&kVulkan11),
                                                     .timelineSemaphore = VK_TRUE};
constexpr VkPhysicalDeviceVulkan13Features kVulkan13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                     .pNext = const_cast<VkPhysicalDeviceVulkan12Features*>(&kVulkan12),
                                                     .synchronization2 = VK_TRUE,
                                                     .dynamicRendering = VK_TRUE};

// Each pattern returns the number of workgroups that should have run.
class Patterns {
 public:
  Patterns()
      : gpu_("usage-patterns", VK_QUEUE_GRAPHICS_BIT, {.api_version = VK_API_VERSION_1_3, .features = &kVulkan13}) {
    counter_ = gpu_.makeBuffer("counter", sizeof(std::uint32_t), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::kHost);
    *static_cast<std::uint32_t*>(counter_.mapped) = 0;
    makeKernel();
  }

  std::uint32_t workgroupsRun() {
    VkCommandBuffer commands = gpu_.begin();
    memoryBarrier(commands, kShader, {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
    gpu_.finish(commands);
    return *static_cast<const std::uint32_t*>(counter_.mapped);
  }

  // One command buffer: ten times without waiting, then three times in one call.
  std::uint32_t reused() {
    VkCommandBuffer commands = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY, kSimultaneous);
    end(dispatch(commands, 2));
    for (int time = 0; time < 10; ++time) {
      submit({commands});
    }
    submit({commands, commands, commands});
    return 26;
  }

  // One command buffer three times in one call, with a device mask for each.
  std::uint32_t deviceGroup() {
    VkCommandBuffer commands = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY, kSimultaneous);
    end(dispatch(commands, 2));
    const std::array list{commands, commands, commands};
    static constexpr std::array kMasks{1U, 1U, 1U};
    static constexpr VkDeviceGroupSubmitInfo kGroup{.sType = VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                                    .commandBufferCount = kMasks.size(),
                                                    .pCommandBufferDeviceMasks = kMasks.data()};
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .pNext = &kGroup,
                            .commandBufferCount = list.size(),
                            .pCommandBuffers = list.data()};
    require(vkQueueSubmit(gpu_.queue(), 1, &info, VK_NULL_HANDLE), "vkQueueSubmit");
    return 6;
  }

  // One plain secondary, and one that runs twice, in a primary that is submitted twice.
  std::uint32_t secondaries() {
    VkCommandBuffer once = begin(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    gpu_.beginLabel(once, "inner");
    gpu_.endLabel(dispatch(once, 2));
    end(once);
    VkCommandBuffer twice = begin(VK_COMMAND_BUFFER_LEVEL_SECONDARY, kSimultaneous);
    end(dispatch(twice, 3));
    VkCommandBuffer primary = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    gpu_.beginLabel(primary, "outer");
    const std::array list{twice, once, twice};
    vkCmdExecuteCommands(dispatch(primary, 1), list.size(), list.data());
    gpu_.endLabel(primary);
    end(dispatch(primary, 4));
    for (int time = 0; time < 2; ++time) {
      submit({primary});
      vkQueueWaitIdle(gpu_.queue());
    }
    return 26;
  }

  // Primaries that run once, in turn with a secondary that does too and with one that they share. There is
  // time to collect each, so later ones get the queries of earlier ones.
  std::uint32_t oneTime() {
    VkCommandBuffer shared = begin(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    end(dispatch(shared, 3));
    for (int time = 0; time < 6; ++time) {
      VkCommandBuffer secondary = shared;
      if (time % 2 == 0) {
        secondary = begin(VK_COMMAND_BUFFER_LEVEL_SECONDARY, kOneTime);
        end(dispatch(secondary, 2));
      }
      VkCommandBuffer primary = gpu_.begin();
      vkCmdExecuteCommands(dispatch(primary, 1), 1, &secondary);
      gpu_.finish(primary);
      usleep(20'000);
    }
    return 21;
  }

  // Eight threads record 200 dispatches each, of as many workgroups as the thread's number.
  std::uint32_t threads() {
    std::vector<VkCommandBuffer> buffers;
    std::vector<std::thread> workers;
    for (std::uint32_t number = 1; number <= 8; ++number) {
      buffers.push_back(begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY, kOneTime));
      workers.emplace_back([this, number, commands = buffers.back()] {
        gpu_.beginLabel(commands, ("thread " + std::to_string(number)).c_str());
        for (int time = 0; time < 200; ++time) {
          dispatch(commands, number);
        }
        gpu_.endLabel(commands);
        end(commands);
      });
    }
    for (std::thread& worker : workers) {
      worker.join();
    }
    submit(buffers);
    return 200 * 36;
  }

  // The second generation of barriers and submits, held back by a semaphore that is signalled afterwards.
  std::uint32_t lateSignal() {
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphore gate =
        gpu_.make(vkCreateSemaphore, vkDestroySemaphore,
                  VkSemaphoreCreateInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type});
    VkCommandBuffer commands = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY, kSimultaneous);
    const VkDependencyInfo nothing{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO};
    vkCmdPipelineBarrier2(dispatch(commands, 5), &nothing);
    end(commands);
    const VkSemaphoreSubmitInfo wait{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                     .semaphore = gate,
                                     .value = 1,
                                     .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    const VkCommandBufferSubmitInfo entry{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                          .commandBuffer = commands};
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = 1,
                             .pWaitSemaphoreInfos = &wait,
                             .commandBufferInfoCount = 1,
                             .pCommandBufferInfos = &entry};
    const std::array infos{info, info};
    require(vkQueueSubmit2(gpu_.queue(), infos.size(), infos.data(), VK_NULL_HANDLE), "vkQueueSubmit2");
    usleep(50'000);
    const VkSemaphoreSignalInfo signal{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = gate, .value = 1};
    require(vkSignalSemaphore(gpu_.device(), &signal), "vkSignalSemaphore");
    return 10;
  }

  // Draws of 1 to 5 triangles: plain, inside the program's own query, on each side of a suspended pass
  // that spans two command buffers, and in a multiview pass.
  std::uint32_t passes() {
    VkQueryPool queries = gpu_.make(
        vkCreateQueryPool, vkDestroyQueryPool,
        VkQueryPoolCreateInfo{
            .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1});
    VkCommandBuffer first = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    vkCmdResetQueryPool(first, queries, 0, 1);
    drawPass(first, 1);
    vkCmdBeginQuery(first, queries, 0, 0);
    drawPass(first, 2);
    vkCmdEndQuery(first, queries, 0);
    drawPass(first, 3, VK_RENDERING_SUSPENDING_BIT);
    end(first);
    VkCommandBuffer second = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    drawPass(second, 4, VK_RENDERING_RESUMING_BIT);
    drawPass(second, 5, 0, 0b11);
    end(second);
    submit({first, second});
    return 0;
  }

  std::uint32_t exitEarly() {
    oneDispatch();
    std::exit(0);
  }

  std::uint32_t die() {
    oneDispatch();
    vkQueueWaitIdle(gpu_.queue());
    usleep(1'500'000);
    return std::raise(SIGKILL);
  }

 private:
  void oneDispatch() {
    VkCommandBuffer commands = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY, kOneTime);
    end(dispatch(commands, 1));
    submit({commands});
  }

  void makeKernel() {
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    VkDescriptorSetLayout set_layout = gpu_.makeSetLayout({&binding, 1});
    set_ = gpu_.makeStorageSet(set_layout, {&counter_, 1});
    layout_ = gpu_.makePipelineLayout({&set_layout, 1}, {});
    const std::uint32_t threads = 24;
    const VkSpecializationMapEntry entry{0, 0, sizeof threads};
    const VkSpecializationInfo constants{1, &entry, sizeof threads, &threads};
    kernel_ = gpu_.makeKernel("count", count_comp, layout_, &constants);
  }

  // Each has its own pool, so that any thread may record it.
  VkCommandBuffer begin(VkCommandBufferLevel level, VkCommandBufferUsageFlags flags = 0) {
    const VkCommandBufferAllocateInfo allocation{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu_.make(vkCreateCommandPool, vkDestroyCommandPool,
                                 VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
        .level = level,
        .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    require(vkAllocateCommandBuffers(gpu_.device(), &allocation, &commands), "vkAllocateCommandBuffers");
    const VkCommandBufferInheritanceInfo inheritance{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferBeginInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, .flags = flags, .pInheritanceInfo = &inheritance};
    require(vkBeginCommandBuffer(commands, &info), "vkBeginCommandBuffer");
    return commands;
  }

  static void end(VkCommandBuffer commands) { require(vkEndCommandBuffer(commands), "vkEndCommandBuffer"); }

  VkCommandBuffer dispatch(VkCommandBuffer commands, std::uint32_t workgroups) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
    vkCmdDispatch(commands, workgroups, 1, 1);
    memoryBarrier(commands, kShader, kShader);
    return commands;
  }

  void submit(const std::vector<VkCommandBuffer>& buffers) const {
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = static_cast<std::uint32_t>(buffers.size()),
                            .pCommandBuffers = buffers.data()};
    require(vkQueueSubmit(gpu_.queue(), 1, &info, VK_NULL_HANDLE), "vkQueueSubmit");
  }

  VkPipeline makeDiscardingPipeline(std::uint32_t view_mask) {
    const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .viewMask = view_mask};
    const VkPipelineShaderStageCreateInfo stage = gpu_.makeStage(VK_SHADER_STAGE_VERTEX_BIT, point_vert);
    const VkPipelineVertexInputStateCreateInfo input{.sType =
                                                         VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo triangles{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineRasterizationStateCreateInfo discard{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = VK_TRUE,
        .lineWidth = 1};
    return gpu_.makeGraphicsPipeline("discard", {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                 .pNext = &rendering,
                                                 .stageCount = 1,
                                                 .pStages = &stage,
                                                 .pVertexInputState = &input,
                                                 .pInputAssemblyState = &triangles,
                                                 .pRasterizationState = &discard,
                                                 .layout = layout_});
  }

  void drawPass(VkCommandBuffer commands, std::uint32_t triangles, VkRenderingFlags flags = 0,
                std::uint32_t view_mask = 0) {
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .flags = flags,
                               .renderArea = {{0, 0}, {8, 8}},
                               .layerCount = 1,
                               .viewMask = view_mask};
    vkCmdBeginRendering(commands, &info);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, makeDiscardingPipeline(view_mask));
    vkCmdDraw(commands, 3 * triangles, 1, 0, 0);
    vkCmdEndRendering(commands);
  }

  Gpu gpu_;
  Buffer counter_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline kernel_ = VK_NULL_HANDLE;
};

}  // namespace
}  // namespace rollscope::samples

int main(int argc, char** argv) try {
  using rollscope::samples::Patterns;
  const std::map<std::string, std::uint32_t (Patterns::*)()> by_name{{"reused", &Patterns::reused},
                                                                     {"secondaries", &Patterns::secondaries},
                                                                     {"one-time", &Patterns::oneTime},
                                                                     {"threads", &Patterns::threads},
                                                                     {"late-signal", &Patterns::lateSignal},
                                                                     {"passes", &Patterns::passes},
                                                                     {"device-group", &Patterns::deviceGroup},
                                                                     {"exit", &Patterns::exitEarly},
                                                                     {"die", &Patterns::die}};
  Patterns patterns;
  const std::uint32_t expected = (patterns.*by_name.at(argc > 1 ? argv[1] : ""))();
  return patterns.workgroupsRun() == expected ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
