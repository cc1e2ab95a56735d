#include "app/recorder/injected/layer/hooks/hooks.h"

#include <gmock/gmock.h>

#include <map>
#include <set>
#include <thread>

#include "app/recorder/injected/layer/newer_vulkan.h"
#include "app/recorder/injected/layer/session.h"

// Commands that lavapipe lacks, on a driver that does nothing.
namespace rollscope::layer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename Handle>
Handle numbered(std::uintptr_t number) {
  return reinterpret_cast<Handle>(number);
}

template <typename Return, typename... Arguments>
PFN_vkVoidFunction doingNothing(Return (* /*type*/)(Arguments...)) {
  return reinterpret_cast<PFN_vkVoidFunction>(+[](Arguments...) { return Return(); });
}

// A physical device with one queue family, and no features or extensions.
PFN_vkVoidFunction bareInstanceFunction(VkInstance /*instance*/, const char* name) {
  const PFN_vkGetPhysicalDeviceQueueFamilyProperties one_family = [](auto, auto count, auto) { *count = 1; };
  const std::map<std::string_view, PFN_vkVoidFunction> functions{
      {"vkGetPhysicalDeviceQueueFamilyProperties", reinterpret_cast<PFN_vkVoidFunction>(one_family)},
      {"vkGetPhysicalDeviceProperties", doingNothing(PFN_vkGetPhysicalDeviceProperties())},
      {"vkGetPhysicalDeviceFeatures", doingNothing(PFN_vkGetPhysicalDeviceFeatures())},
      {"vkGetPhysicalDeviceMemoryProperties", doingNothing(PFN_vkGetPhysicalDeviceMemoryProperties())},
      {"vkEnumerateDeviceExtensionProperties", doingNothing(PFN_vkEnumerateDeviceExtensionProperties())}};
  return functions.contains(name) ? functions.at(name) : nullptr;
}

// The bound shader writes set 0, binding 0. Sets 1 and 2 hold that many hundred bytes of the only buffer.
class HazardHooks : public testing::Test {
 protected:
  HazardHooks() {
    DeviceRequest request(VK_NULL_HANDLE, bareInstanceFunction, VK_NULL_HANDLE, {});
    device_->beforeCreation(request);
    device_->afterCreation(
        dispatchable<VkDevice>(), [](VkDevice, const char*) { return PFN_vkVoidFunction(); }, nullptr);
    Device::Map::global().insert(this, device_);
    device_->command_pools.insert(VK_NULL_HANDLE, std::make_shared<CommandPool>());
    const VkCommandBufferAllocateInfo allocation{.commandBufferCount = 1};
    auto* buffer = dispatchable<VkCommandBuffer>();
    call<VkResult>("vkAllocateCommandBuffers", dispatchable<VkDevice>(), &allocation, &buffer);
    const VkCommandBufferBeginInfo begin{};
    call<VkResult>("vkBeginCommandBuffer", buffer, &begin);

    const auto descriptors = device_->descriptors.lock();
    descriptors->addBuffer(numbered<VkBuffer>(1), 1000);
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    auto* const set_layout = numbered<VkDescriptorSetLayout>(1);
    descriptors->addSetLayout(set_layout, {.bindingCount = 1, .pBindings = &binding});
    descriptors->addPipelineLayout(layout_, {.setLayoutCount = 1, .pSetLayouts = &set_layout});
    for (const std::uintptr_t number : {1, 2}) {
      auto* const set = numbered<VkDescriptorSet>(number);
      descriptors->addSets({.descriptorSetCount = 1, .pSetLayouts = &set_layout}, &set);
      const VkWriteDescriptorSet write = writeOf(number * 100, set);
      descriptors->update({&write, 1}, {});
    }
    log().bindKernel(std::make_shared<Kernel>(Kernel{.shader = {{{{.uses = spirv::kWrite}}}}}));
    bindSet(log().sets(), 0, descriptors->findSet(numbered<VkDescriptorSet>(1)), {});
  }
  ~HazardHooks() override { Device::Map::global().take(this); }

  template <typename Handle>
  Handle dispatchable() {
    return reinterpret_cast<Handle>(&dispatch_table_);
  }

  template <typename Return, typename... Arguments>
  void call(std::string_view name, Arguments... arguments) {
    reinterpret_cast<Return (*)(Arguments...)>(Hooks::all().find(name)->hook)(arguments...);
  }

  template <typename... Arguments>
  void command(std::string_view name, Arguments... arguments) {
    call<void>(name, dispatchable<VkCommandBuffer>(), arguments...);
  }

  template <typename Info>
  void commandWith(std::string_view name, const Info& info) {
    command(name, &info);
  }

  VkWriteDescriptorSet writeOf(VkDeviceSize size_bytes, VkDescriptorSet set = VK_NULL_HANDLE) {
    range_ = {numbered<VkBuffer>(1), 0, size_bytes};
    return {.dstSet = set,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &range_};
  }

  AccessLog& log() { return CommandBuffer::of(dispatchable<VkCommandBuffer>()).accesses(); }
  const hazards::Commands& commands() { return log().commands(); }
  const hazards::Dispatch& lastDispatch() { return commands().dispatches.at(commands().step_entries.back()); }
  const std::string& unreadReason() { return commands().shaders.at(lastDispatch().shader).unread_reason; }

  std::uint64_t dispatchedBytes() {
    command("vkCmdDispatch", 1U, 1U, 1U);
    return lastDispatch().ranges.at(0).size_bytes;
  }

  void* dispatch_table_ = this;
  Session session_{nullptr, {.checks = hazards::kAllChecks}};
  std::shared_ptr<Device> device_ =
      std::make_shared<Device>(&session_, Instance{VK_NULL_HANDLE, bareInstanceFunction}, VkPhysicalDevice());
  VkPipelineLayout layout_ = numbered<VkPipelineLayout>(1);
  VkDescriptorBufferInfo range_{};
};

TEST(Hooks, EachCallIsHookedOnceForEachPurposeAndHasANumber) {
  std::set<std::pair<std::string_view, bool>> names;
  for (const Hooks::Entry& entry : Hooks::all().entries()) {
    EXPECT_TRUE(names.emplace(entry.name, entry.for_details).second) << entry.name;
  }
  EXPECT_TRUE(names.contains({"vkCmdDrawIndirectCountAMD", false}));
  EXPECT_LE(names.size(), kMostCalls);
}

TEST_F(HazardHooks, SecondGenerationBindingsReplaceTheFirstForComputeOnly) {
  auto* const set = numbered<VkDescriptorSet>(2);
  commandWith("vkCmdBindDescriptorSets2", BindSetsInfo{{}, VK_SHADER_STAGE_VERTEX_BIT, layout_, 0, 1, &set});
  EXPECT_EQ(dispatchedBytes(), 100U);
  commandWith("vkCmdBindDescriptorSets2KHR", BindSetsInfo{{}, VK_SHADER_STAGE_ALL, layout_, 0, 1, &set});
  EXPECT_EQ(dispatchedBytes(), 200U);

  const VkWriteDescriptorSet write = writeOf(300);
  commandWith("vkCmdPushDescriptorSet2", PushSetInfo{{}, VK_SHADER_STAGE_COMPUTE_BIT, layout_, 0, 1, &write});
  EXPECT_EQ(dispatchedBytes(), 300U);

  auto* const update = numbered<VkDescriptorUpdateTemplate>(1);
  const VkDescriptorUpdateTemplateEntry entry{0, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
  device_->descriptors->addTemplate(update, {.descriptorUpdateEntryCount = 1,
                                             .pDescriptorUpdateEntries = &entry,
                                             .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR,
                                             .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE});
  commandWith("vkCmdPushDescriptorSetWithTemplate2",
              PushTemplateInfo{{}, update, layout_, 0, writeOf(400).pBufferInfo});
  EXPECT_EQ(dispatchedBytes(), 400U);
}

TEST_F(HazardHooks, DescriptorBuffersLeaveNoStaleSet) {
  commandWith("vkCmdSetDescriptorBufferOffsets2EXT", StagesInfo{{}, VK_SHADER_STAGE_COMPUTE_BIT});
  EXPECT_EQ(dispatchedBytes(), 0U);
}

TEST_F(HazardHooks, HeapsLeaveNoStaleSet) {
  command<const void*>("vkCmdBindResourceHeapEXT", nullptr);
  EXPECT_EQ(dispatchedBytes(), 0U);
}

TEST_F(HazardHooks, AComputeShaderObjectReplacesThePipelineAndIsUnchecked) {
  const std::array stages{VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_COMPUTE_BIT};
  const void* const shaders = nullptr;
  command("vkCmdBindShadersEXT", 1U, stages.data(), shaders);
  EXPECT_EQ(dispatchedBytes(), 100U);
  command("vkCmdBindShadersEXT", 2U, stages.data(), shaders);
  command("vkCmdDispatch", 1U, 1U, 1U);
  EXPECT_THAT(unreadReason(), HasSubstr("did not come from a compute pipeline"));
  EXPECT_TRUE(device_->timelines->beginExecution(VK_NULL_HANDLE));
}

TEST_F(HazardHooks, RayTracingTakesAStepOfItsOwn) {
  command("vkCmdTraceRaysIndirect2KHR", VkDeviceAddress{});
  ASSERT_THAT(commands().steps, ElementsAre(hazards::Step::kDispatch));
  EXPECT_THAT(unreadReason(), HasSubstr("ray tracing"));
  EXPECT_EQ(dispatchedBytes(), 100U);
  EXPECT_EQ(log().checks().size(), 2U);
}

TEST_F(HazardHooks, ABarrierByAddressCoversEveryBuffer) {
  const std::array barriers{AddressBarrier{{.srcStageMask = 1}}, AddressBarrier{{.srcStageMask = 2}}};
  const AddressBarriers chained{{AddressBarriers::kType}, 2, barriers.data()};
  commandWith("vkCmdPipelineBarrier2", VkDependencyInfo{.pNext = &chained});
  EXPECT_THAT(commands().dependencies.at(0).barriers, ElementsAre(hazards::Barrier{1}, hazards::Barrier{2}));
}

TEST(Hooks, WorkWithoutAHookIsRecognised) {
  for (const char* name : {"vkCmdDispatchGraphAMDX", "vkCmdExecuteGeneratedCommandsNV", "vkCmdCuLaunchKernelNVX"}) {
    EXPECT_TRUE(Hooks::all().missesWork(name)) << name;
  }
  for (const char* name : {"vkCmdDispatchIndirect2KHR", "vkCmdDrawIndexedIndirect2KHR", "vkCmdPushConstants"}) {
    EXPECT_FALSE(Hooks::all().missesWork(name)) << name;
  }
}

TEST_F(HazardHooks, GeneratedCommandsAndThoseByAddressAreListedAsUnread) {
  command("vkCmdDispatchIndirect2KHR", static_cast<const void*>(this));
  EXPECT_THAT(unreadReason(), HasSubstr("device addresses"));
  for (const VkShaderStageFlags stages : {VK_SHADER_STAGE_COMPUTE_BIT, VK_SHADER_STAGE_VERTEX_BIT}) {
    const StagesInfo info{{}, stages};
    command("vkCmdExecuteGeneratedCommandsEXT", VK_FALSE, &info);
  }
  EXPECT_THAT(unreadReason(), HasSubstr("generated"));
  const auto is = [](Action::Kind kind) { return testing::Field(&Action::kind, kind); };
  EXPECT_THAT(CommandBuffer::of(dispatchable<VkCommandBuffer>()).transcript()->actions,
              ElementsAre(is(Action::kDispatch), is(Action::kDispatch), is(Action::kDraw)));
}

TEST_F(HazardHooks, ThreadsMayShareAQueue) {
  auto* queue = dispatchable<VkQueue>();
  call<void>("vkGetDeviceQueue", dispatchable<VkDevice>(), 0U, 0U, &queue);
  const auto work = [&] {
    const VkDebugUtilsLabelEXT label{.pLabelName = "work"};
    for (int time = 0; time < 20'000; ++time) {
      call<void>("vkQueueBeginDebugUtilsLabelEXT", queue, &label);
      if (time % 1000 == 0) {
        call<VkResult>("vkQueueSubmit", queue, 0U, static_cast<const VkSubmitInfo*>(nullptr), VkFence{});
      }
    }
  };
  std::thread other(work);
  work();
  other.join();
  EXPECT_EQ(Queue::of(queue).labels.size(), 40'000U);
}

TEST_F(HazardHooks, ASparseBindingLinksItsSemaphores) {
  const std::array semaphores{numbered<VkSemaphore>(1), numbered<VkSemaphore>(2)};
  device_->timelines->startLog();
  auto* queue = dispatchable<VkQueue>();
  call<void>("vkGetDeviceQueue", dispatchable<VkDevice>(), 0U, 0U, &queue);
  const VkBindSparseInfo info{.waitSemaphoreCount = 1,
                              .pWaitSemaphores = &semaphores.front(),
                              .signalSemaphoreCount = 1,
                              .pSignalSemaphores = &semaphores.back()};
  call<VkResult>("vkQueueBindSparse", queue, 1U, &info, VkFence{});
  const auto syncs = device_->timelines->beginExecution(queue).value_or(hazards::Execution{}).syncs;
  EXPECT_THAT(syncs, ElementsAre(testing::Field(&hazards::Sync::kind, hazards::SyncKind::kWait),
                                 testing::Field(&hazards::Sync::kind, hazards::SyncKind::kSignal)));
}

}  // namespace
}  // namespace rollscope::layer
