#include "app/recorder/injected/layer/hazards/hooks.h"

#include <gmock/gmock.h>

#include "app/recorder/injected/layer/newer_vulkan.h"

// Commands that lavapipe lacks, on a driver that does nothing.
namespace rollscope::hazards {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename Handle>
Handle numbered(std::uintptr_t number) {
  return reinterpret_cast<Handle>(number);
}

// The bound shader writes set 0, binding 0. Sets 1 and 2 hold that many hundred bytes of the only buffer.
class HazardHooks : public testing::Test {
 protected:
  HazardHooks() {
    tracker_.driver.device = dispatchable<VkDevice>();
    tracker_.next.resize(Hooks::all().intercepts().size());
    Tracker::enrol(tracker_);
    Descriptors& descriptors = tracker_.descriptors;
    descriptors.addBuffer(numbered<VkBuffer>(1), 1000);
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    auto* const set_layout = numbered<VkDescriptorSetLayout>(1);
    descriptors.addSetLayout(set_layout, {.bindingCount = 1, .pBindings = &binding});
    descriptors.addPipelineLayout(layout_, {.setLayoutCount = 1, .pSetLayouts = &set_layout});
    for (const std::uintptr_t number : {1, 2}) {
      auto* const set = numbered<VkDescriptorSet>(number);
      descriptors.addSets({.descriptorSetCount = 1, .pSetLayouts = &set_layout}, &set);
      const VkWriteDescriptorSet write = writeOf(number * 100, set);
      descriptors.update({&write, 1}, {});
    }
    recording().bindPipeline(
        std::make_shared<ComputePipeline>(ComputePipeline{.shader = {{{{.uses = spirv::kWrite}}}}}));
    bindSet(recording().sets(), 0, descriptors.findSet(numbered<VkDescriptorSet>(1)), {});
  }
  ~HazardHooks() override { Tracker::withdraw(tracker_); }

  template <typename Handle>
  Handle dispatchable() {
    return reinterpret_cast<Handle>(&dispatch_table_);
  }

  template <typename Return, typename... Arguments>
  void call(std::string_view name, Arguments... arguments) {
    Return (*const driver)(Arguments...) = [](Arguments...) { return Return(); };
    std::fill(tracker_.next.begin(), tracker_.next.end(), reinterpret_cast<PFN_vkVoidFunction>(driver));
    for (const layer::Intercept& hook : Hooks::all().intercepts()) {
      if (hook.name == name) {
        reinterpret_cast<decltype(+driver)>(hook.function)(arguments...);
      }
    }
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

  Recording& recording() { return tracker_.recordingOf(dispatchable<VkCommandBuffer>()); }
  const Commands& commands() { return recording().commands(); }
  const Dispatch& lastDispatch() { return commands().dispatches.at(commands().step_entries.back()); }
  const std::string& unreadReason() { return commands().shaders.at(lastDispatch().shader).unread_reason; }

  std::uint64_t dispatchedBytes() {
    command("vkCmdDispatch", 1U, 1U, 1U);
    return lastDispatch().ranges.at(0).size_bytes;
  }

  void* dispatch_table_ = this;
  Tracker tracker_;
  VkPipelineLayout layout_ = numbered<VkPipelineLayout>(1);
  VkDescriptorBufferInfo range_{};
};

TEST_F(HazardHooks, SecondGenerationBindingsReplaceTheFirstForComputeOnly) {
  auto* const set = numbered<VkDescriptorSet>(2);
  commandWith("vkCmdBindDescriptorSets2", layer::BindSetsInfo{{}, VK_SHADER_STAGE_VERTEX_BIT, layout_, 0, 1, &set});
  EXPECT_EQ(dispatchedBytes(), 100U);
  commandWith("vkCmdBindDescriptorSets2KHR", layer::BindSetsInfo{{}, VK_SHADER_STAGE_ALL, layout_, 0, 1, &set});
  EXPECT_EQ(dispatchedBytes(), 200U);

  const VkWriteDescriptorSet write = writeOf(300);
  commandWith("vkCmdPushDescriptorSet2", layer::PushSetInfo{{}, VK_SHADER_STAGE_COMPUTE_BIT, layout_, 0, 1, &write});
  EXPECT_EQ(dispatchedBytes(), 300U);

  auto* const update = numbered<VkDescriptorUpdateTemplate>(1);
  const VkDescriptorUpdateTemplateEntry entry{0, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
  tracker_.descriptors.addTemplate(update, {.descriptorUpdateEntryCount = 1,
                                            .pDescriptorUpdateEntries = &entry,
                                            .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR,
                                            .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE});
  commandWith("vkCmdPushDescriptorSetWithTemplate2",
              layer::PushTemplateInfo{{}, update, layout_, 0, writeOf(400).pBufferInfo});
  EXPECT_EQ(dispatchedBytes(), 400U);
}

TEST_F(HazardHooks, DescriptorBuffersLeaveNoStaleSet) {
  commandWith("vkCmdSetDescriptorBufferOffsets2EXT", layer::BufferOffsetsInfo{{}, VK_SHADER_STAGE_COMPUTE_BIT});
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
  EXPECT_TRUE(tracker_.timelines.logging());
}

TEST_F(HazardHooks, RayTracingTakesAStepOfItsOwn) {
  tracker_.checks_races = true;
  command("vkCmdTraceRaysIndirect2KHR", VkDeviceAddress{});
  ASSERT_THAT(commands().steps, ElementsAre(Step::kDispatch));
  EXPECT_THAT(unreadReason(), HasSubstr("ray tracing"));
  EXPECT_EQ(dispatchedBytes(), 100U);
  EXPECT_EQ(recording().checks().size(), 2U);
}

TEST_F(HazardHooks, ABarrierByAddressCoversEveryBuffer) {
  const std::array barriers{layer::AddressBarrier{{.srcStageMask = 1}}, layer::AddressBarrier{{.srcStageMask = 2}}};
  const layer::AddressBarriers chained{{layer::AddressBarriers::kType}, 2, barriers.data()};
  commandWith("vkCmdPipelineBarrier2", VkDependencyInfo{.pNext = &chained});
  EXPECT_THAT(commands().dependencies.at(0).barriers, ElementsAre(Barrier{1}, Barrier{2}));
}

TEST_F(HazardHooks, ASparseBindingLinksItsSemaphores) {
  const std::array semaphores{numbered<VkSemaphore>(1), numbered<VkSemaphore>(2)};
  tracker_.timelines.startLog();
  const VkBindSparseInfo info{.waitSemaphoreCount = 1,
                              .pWaitSemaphores = &semaphores.front(),
                              .signalSemaphoreCount = 1,
                              .pSignalSemaphores = &semaphores.back()};
  call<VkResult>("vkQueueBindSparse", dispatchable<VkQueue>(), 1U, &info, VkFence{});
  EXPECT_THAT(tracker_.timelines.takeLog(), ElementsAre(testing::Field(&Sync::kind, SyncKind::kWait),
                                                        testing::Field(&Sync::kind, SyncKind::kSignal)));
}

}  // namespace
}  // namespace rollscope::hazards
