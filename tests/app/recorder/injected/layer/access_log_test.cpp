#include "app/recorder/injected/layer/hazards/access_log.h"

#include <gmock/gmock.h>

#include <random>

#include "app/recorder/injected/instrument/checks/result_layout.h"
#include "tests/support/shaders.h"

// What lavapipe cannot show: update-after-bind, huge buffers and a clock that wraps.
namespace rollscope::layer {
namespace {

template <typename Handle>
Handle handle(std::uintptr_t number) {
  return reinterpret_cast<Handle>(number);
}

// A shader reads binding 0 and writes binding 1. Buffers 1 and 2 lie 256 bytes apart in one allocation.
class LoggedAccesses : public testing::Test {
 protected:
  static constexpr VkDeviceSize kBufferBytes = VkDeviceSize{1} << 32;
  static constexpr std::size_t kRaceCheck = 4;

  LoggedAccesses() {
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
    bindSet(log_.sets(), 0, descriptors_.findSet(set_), {});
    const auto code = test::compileGlsl(R"(#version 450
      layout(binding = 0) buffer A { uint a; };
      layout(binding = 1) buffer B { uint b; };
      void main() { b = a; })");
    const spirv::Module module = spirv::Module::parse(code).value();
    const spirv::ShaderAccesses accesses = spirv::traceAccesses(module, "main").value();
    Kernel kernel{.checks = spirv::addChecks(module, accesses, {.ns_per_tick = 10}).value().checks};
    kernel.shader.summary.buffers = {{.binding = 0, .uses = spirv::kRead}, {.binding = 1, .uses = spirv::kWrite}};
    log_.bindKernel(std::make_shared<Kernel>(kernel));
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

  spirv::DispatchPlan plan(std::uint64_t groups = 2) {
    return {log_.kernel().checks, {log_.commands(), log_.addDispatch({}, descriptors_.updateCount()), groups}};
  }

  Descriptors descriptors_;
  VkDescriptorSet set_ = handle<VkDescriptorSet>(1);
  AccessLog log_;
};

TEST_F(LoggedAccesses, DescriptorsUpdatedAfterBindingCountAsOfSubmission) {
  write(1, 1, 64);
  const spirv::DispatchPlan planned = plan();
  log_.checks().push_back({planned});
  EXPECT_EQ(log_.withCurrentDescriptors(), nullptr);
  write(1, 2, 128);
  const auto current = log_.withCurrentDescriptors();
  const hazards::BufferRange range = current->commands().dispatches.at(0).ranges.at(1);
  EXPECT_EQ(range.size_bytes, 128U);
  EXPECT_EQ(current->commands().buffers.at(range.buffer).memory_offset_bytes, 256U);
  EXPECT_THAT(current->checks().at(0).plan.read({}).unchecked_reason, testing::HasSubstr("descriptors changed"));
}

TEST_F(LoggedAccesses, ADispatchWhoseDescriptorsMayStillChangeIsNotRepeated) {
  write(1, 1, 64);
  log_.addDispatch({}, descriptors_.updateCount());
  EXPECT_EQ(log_.repeatDispatch(descriptors_.updateCount()), nullptr);
}

TEST_F(LoggedAccesses, ARepeatedDispatchEqualsOneThatIsWorkedOutAfresh) {
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1};
  auto* const layout = handle<VkDescriptorSetLayout>(2);
  descriptors_.addSetLayout(layout, {.bindingCount = 1, .pBindings = &binding});
  const std::array layouts{layout, layout};
  const std::array sets{handle<VkDescriptorSet>(2), handle<VkDescriptorSet>(3)};
  descriptors_.addSets({.descriptorSetCount = 2, .pSetLayouts = layouts.data()}, sets.data());
  const Kernel reader{.shader = {{{{.binding = 0, .uses = spirv::kRead}}}}};
  const std::array pipelines{std::make_shared<Kernel>(reader), std::make_shared<Kernel>(reader)};

  std::mt19937 random(1);
  int repeats = 0;
  for (int round = 0; round < 2000; ++round) {
    set_ = sets[random() % 2];
    if (random() % 16 == 0) {
      write(0, 1 + random() % 2, 64);
    }
    const std::uint32_t offset_bytes = random() % 2 * 256;
    bindSet(log_.sets(), 0, descriptors_.findSet(set_), {&offset_bytes, 1});
    log_.bindKernel(pipelines[random() % 2]);
    const hazards::Dispatch* found = log_.repeatDispatch(descriptors_.updateCount());
    const std::optional<hazards::Dispatch> repeated = found != nullptr ? std::optional(*found) : std::nullopt;
    const hazards::Dispatch& fresh = log_.addDispatch({}, descriptors_.updateCount());
    ASSERT_EQ(repeated.value_or(fresh), fresh) << round;
    repeats += repeated ? 1 : 0;
  }
  EXPECT_GT(repeats, 200);
  EXPECT_EQ(log_.commands().steps.size(), 2000U + repeats);
}

TEST_F(LoggedAccesses, OnlyMemoryThatIsWrittenOrAliasesItHasAShadow) {
  write(0, 1, 256);
  write(1, 2, 512);
  EXPECT_EQ(plan().scratchBytes(), 512 / 4 * 4 * spirv::shadow::kCellWords);
  write(0, 1, 260);
  EXPECT_EQ(plan().scratchBytes(), (256 + 512) / 4 * 4 * spirv::shadow::kCellWords);
  EXPECT_EQ(plan().sweepGroups(kRaceCheck)[1], 1U);
}

TEST_F(LoggedAccesses, AHugeBufferIsUncheckedWithItsReason) {
  write(1, 1, VK_WHOLE_SIZE);
  EXPECT_EQ(plan().scratchBytes(), 0U);
  const std::vector<std::uint32_t> results(plan().resultBytes() / 4);
  EXPECT_THAT(plan().read(results).gaps.at(0).reason, testing::HasSubstr("2 GiB"));
}

TEST_F(LoggedAccesses, WithoutMemoryNoCheckIsGivenAnyToTouch) {
  write(1, 1, 64);
  spirv::DispatchPlan planned = plan();
  const std::size_t control_words = planned.controlBlock(0, 0, 0).size();
  planned.giveUp("no memory", false);
  const std::vector<std::uint32_t> control = planned.controlBlock(1024, 0, 0);
  ASSERT_EQ(control.size(), control_words);
  EXPECT_THAT(std::vector(control.begin() + 4 * spirv::kernelChecks().size(), control.end()), testing::Each(0U));
  EXPECT_EQ(planned.scratchBytes() + planned.resultBytes() + planned.sweepGroups(kRaceCheck)[0], 0U);
}

TEST_F(LoggedAccesses, WorkgroupTimesSurviveTheClockWrappingBetweenThem) {
  const spirv::DispatchPlan planned = plan();
  std::vector<std::uint32_t> results(planned.resultBytes() / 4);
  results[0] = 2;
  const std::uint32_t clocks[] = {~10U, 30, ~0xFFFF'FFF0U, 0xFFFF'FFF8};
  std::copy_n(clocks, 4, results.begin() + 1);
  const hazards::KernelCheckResult check = planned.read(results);
  EXPECT_THAT(check.group_start_ns, testing::ElementsAre(260, 0));
  EXPECT_THAT(check.group_end_ns, testing::ElementsAre(460, 80));
}

}  // namespace
}  // namespace rollscope::layer
