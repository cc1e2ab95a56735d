#include "app/recorder/injected/layer/hazards/recording.h"

#include <gmock/gmock.h>

#include <random>

#include "app/recorder/injected/instrument/shadow_layout.h"

// What lavapipe cannot show: update-after-bind, huge buffers and a clock that wraps.
namespace rollscope::hazards {
namespace {

template <typename Handle>
Handle handle(std::uintptr_t number) {
  return reinterpret_cast<Handle>(number);
}

// A shader reads binding 0 and writes binding 1. Buffers 1 and 2 lie 256 bytes apart in one allocation.
class HazardRecording : public testing::Test {
 protected:
  static constexpr VkDeviceSize kBufferBytes = VkDeviceSize{1} << 32;

  HazardRecording() {
    for (const std::uintptr_t number : {1, 2}) {
      descriptors_.addBuffer(handle<VkBuffer>(number), kBufferBytes);
      descriptors_.bindMemory(handle<VkBuffer>(number), handle<VkDeviceMemory>(1), (number - 1) * 256);
    }
    const VkDescriptorSetLayoutBinding bindings[] = {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                                     {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    auto* const layout = handle<VkDescriptorSetLayout>(1);
    descriptors_.addSetLayout(layout, {.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                       .bindingCount = 2,
                                       .pBindings = bindings});
    descriptors_.addSets({.descriptorSetCount = 1, .pSetLayouts = &layout}, &set_);
    bindSet(recording_.sets(), 0, descriptors_.findSet(set_), {});
    recording_.bindPipeline(std::make_shared<ComputePipeline>(
        ComputePipeline{.shader = {{{{.binding = 0, .uses = spirv::kRead}, {.binding = 1, .uses = spirv::kWrite}}}}}));
  }

  void write(std::uint32_t binding, std::uintptr_t buffer, VkDeviceSize size_bytes) {
    const VkDescriptorBufferInfo info{handle<VkBuffer>(buffer), 0, size_bytes};
    const VkWriteDescriptorSet update{.dstSet = set_,
                                      .dstBinding = binding,
                                      .descriptorCount = 1,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                      .pBufferInfo = &info};
    descriptors_.update({&update, 1}, {});
  }

  ShadowPlan plan(std::uint64_t groups = 2) {
    return {recording_.commands(), recording_.addDispatch({}, descriptors_.updateCount()), 4, groups, true};
  }

  Descriptors descriptors_;
  VkDescriptorSet set_ = handle<VkDescriptorSet>(1);
  Recording recording_;
};

TEST_F(HazardRecording, DescriptorsUpdatedAfterBindingCountAsOfSubmission) {
  write(1, 1, 64);
  const ShadowPlan planned = plan();
  recording_.checks().push_back({planned});
  EXPECT_EQ(recording_.withCurrentDescriptors(), nullptr);
  write(1, 2, 128);
  const auto current = recording_.withCurrentDescriptors();
  const BufferRange range = current->commands().dispatches.at(0).ranges.at(1);
  EXPECT_EQ(range.size_bytes, 128U);
  EXPECT_EQ(current->commands().buffers.at(range.buffer).memory_offset_bytes, 256U);
  EXPECT_THAT(current->checks().at(0).plan.decode({}, 1).unchecked_reason, testing::HasSubstr("descriptors changed"));
}

TEST_F(HazardRecording, ADispatchWhoseDescriptorsMayStillChangeIsNotRepeated) {
  write(1, 1, 64);
  recording_.addDispatch({}, descriptors_.updateCount());
  EXPECT_EQ(recording_.repeatDispatch(descriptors_.updateCount()), nullptr);
}

TEST_F(HazardRecording, ARepeatedDispatchEqualsOneThatIsWorkedOutAfresh) {
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1};
  auto* const layout = handle<VkDescriptorSetLayout>(2);
  descriptors_.addSetLayout(layout, {.bindingCount = 1, .pBindings = &binding});
  const std::array layouts{layout, layout};
  const std::array sets{handle<VkDescriptorSet>(2), handle<VkDescriptorSet>(3)};
  descriptors_.addSets({.descriptorSetCount = 2, .pSetLayouts = layouts.data()}, sets.data());
  const ComputePipeline reader{.shader = {{{{.binding = 0, .uses = spirv::kRead}}}}};
  const std::array pipelines{std::make_shared<ComputePipeline>(reader), std::make_shared<ComputePipeline>(reader)};

  std::mt19937 random(1);
  int repeats = 0;
  for (int round = 0; round < 2000; ++round) {
    set_ = sets[random() % 2];
    if (random() % 16 == 0) {
      write(0, 1 + random() % 2, 64);
    }
    const std::uint32_t offset_bytes = random() % 2 * 256;
    bindSet(recording_.sets(), 0, descriptors_.findSet(set_), {&offset_bytes, 1});
    recording_.bindPipeline(pipelines[random() % 2]);
    const Dispatch* found = recording_.repeatDispatch(descriptors_.updateCount());
    const std::optional<Dispatch> repeated = found != nullptr ? std::optional(*found) : std::nullopt;
    const Dispatch& fresh = recording_.addDispatch({}, descriptors_.updateCount());
    ASSERT_EQ(repeated.value_or(fresh), fresh) << round;
    repeats += repeated ? 1 : 0;
  }
  EXPECT_GT(repeats, 200);
  EXPECT_EQ(recording_.commands().steps.size(), 2000U + repeats);
}

TEST_F(HazardRecording, OnlyMemoryThatIsWrittenOrAliasesItHasAShadow) {
  write(0, 1, 256);
  write(1, 2, 512);
  EXPECT_EQ(plan().shadowBytes(), 512 / 4 * spirv::shadow::kCellBytes);
  write(0, 1, 260);
  EXPECT_EQ(plan().shadowBytes(), (256 + 512) / 4 * spirv::shadow::kCellBytes);
  EXPECT_EQ(plan().regionCount(), 1U);
}

TEST_F(HazardRecording, AHugeBufferIsUncheckedWithItsReason) {
  write(1, 1, VK_WHOLE_SIZE);
  EXPECT_EQ(plan().shadowBytes(), 0U);
  EXPECT_THAT(plan().decode({}, 1).unchecked_reason, testing::HasSubstr("512 MiB"));
}

TEST_F(HazardRecording, WorkgroupTimesSurviveTheClockWrappingBetweenThem) {
  const ShadowPlan planned = plan();
  std::vector<std::uint32_t> results(planned.resultBytes() / 4);
  results[spirv::shadow::kGroupCountWord] = 2;
  const std::uint32_t clocks[] = {~10U, 30, ~0xFFFF'FFF0U, 0xFFFF'FFF8};
  std::copy_n(clocks, 4, results.begin() + spirv::shadow::kFirstClockWord);
  const Check check = planned.decode(results, 10);
  EXPECT_THAT(check.group_start_ns, testing::ElementsAre(260, 0));
  EXPECT_THAT(check.group_end_ns, testing::ElementsAre(460, 80));
}

}  // namespace
}  // namespace rollscope::hazards
