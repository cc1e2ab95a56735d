// Runs compute kernels by a script, one step for each argument, and prints a checksum of its buffers.
//
//   bind-by METHOD                  see binder.h
//   dispatch SPIRV GROUPS SRC DST   a range is a buffer (a to d), or BUFFER:OFFSET:SIZE
//   base SPIRV GROUPS SRC DST       the same from workgroup 2 on
//   indirect SPIRV ARGS SRC DST     buffer d starts with the arguments 4, 1, 1
//   draw SPIRV VERTICES SRC
//   more-memory BUFFER              see more_memory.h
//   buffer BUFFER SIZE USE          one more, for "storage" or only for "transfer"
//   peek BUFFER | poke RANGE        the host reads or clears its first word
//   fill DST [VALUE] | copy SRC DST
//   barrier FROM TO [RANGE]         also barrier2; a scope is compute, transfer, indirect, vertex, fragment, execution
//                                   or ends (the top and bottom of the pipe)
//   pass FROM INNER TO              an empty render pass with external dependencies; "none" leaves one out
//   set-event | wait-event          also set-event2 and wait-event2
//   secondary | end-secondary
//   submit | fence | idle | semaphore | timeline | host-timeline   each submits, and then waits in its own way
//   again                           submits the commands twice, with a wait for idle after each

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <optional>
#include <sstream>
#include <utility>

#include "tests/programs/kernel_runner/binder.h"
#include "tests/programs/kernel_runner/more_memory.h"

namespace rollscope::test {
namespace {

using samples::require;

constexpr std::uint32_t kBufferWords = 8192;

samples::Access scopeNamed(const std::string& name) {
  static const std::map<std::string, samples::Access> kScopes{
      {"compute", {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT}},
      {"transfer", {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT}},
      {"indirect", {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, VK_ACCESS_INDIRECT_COMMAND_READ_BIT}},
      {"fragment", {VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT}},
      {"vertex",
       {VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT,
        VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_SHADER_READ_BIT}},
      {"ends", {VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0}},
      {"execution", {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0}}};
  return kScopes.at(name);
}

class Script {
 public:
  explicit Script(samples::Gpu& gpu) : gpu_(gpu), binder_(std::in_place, gpu, "set") {
    constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                          VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                          VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                                          VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    for (const std::string name : {"a", "b", "c", "d"}) {
      addBuffer(name, kBufferWords * 4, kUsage);
    }
    std::copy_n(std::array{4, 1, 1}.begin(), 3, wordsOf("d").begin());
    event_ = gpu_.make(vkCreateEvent, vkDestroyEvent, VkEventCreateInfo{VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
    commands_ = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
  }

  void run(const std::string& step) {
    std::istringstream stream(step);
    std::vector<std::string> words;
    for (std::string word; stream >> std::quoted(word);) {
      words.push_back(word);
    }
    const std::string& verb = words.at(0);
    if (verb == "bind-by") {
      binder_.emplace(gpu_, words.at(1));
    } else if (verb == "dispatch") {
      binder_->bind(commands_, words.at(1), range(words.at(3)), range(words.at(4)));
      vkCmdDispatch(commands_, std::stoi(words.at(2)), 1, 1);
    } else if (verb == "base") {
      binder_->bind(commands_, words.at(1), range(words.at(3)), range(words.at(4)));
      vkCmdDispatchBase(commands_, 2, 0, 0, std::stoi(words.at(2)), 1, 1);
    } else if (verb == "draw") {
      binder_->draw(commands_, words.at(1), range(words.at(2)), range(words.at(3)));
    } else if (verb == "more-memory") {
      bindMoreMemory(gpu_, commands_, binder_->layout(), range(words.at(1)).buffer);
    } else if (verb == "buffer") {
      addBuffer(words.at(1), std::max<VkDeviceSize>(std::stoul(words.at(2)), kBufferWords * 4),
                words.at(3) == "storage" ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
                                         : VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    } else if (verb == "peek") {
      fmt::print("{}\n", wordsOf(words.at(1)).front());
    } else if (verb == "poke") {
      wordsOf(words.at(1).substr(0, 1))[range(words[1]).offset / 4] = 0;
    } else if (verb == "pass") {
      runPass(words.at(1), scopeNamed(words.at(2)), words.at(3));
    } else if (verb == "indirect") {
      binder_->bind(commands_, words.at(1), range(words.at(3)), range(words.at(4)));
      vkCmdDispatchIndirect(commands_, range(words.at(2)).buffer, range(words.at(2)).offset);
    } else if (verb == "fill") {
      const VkDescriptorBufferInfo target = range(words.at(1));
      vkCmdFillBuffer(commands_, target.buffer, target.offset, target.range,
                      words.size() > 2 ? std::stoul(words[2]) : 1);
    } else if (verb == "copy") {
      const VkBufferCopy region{range(words.at(1)).offset, range(words.at(2)).offset, range(words.at(1)).range};
      vkCmdCopyBuffer(commands_, range(words.at(1)).buffer, range(words.at(2)).buffer, 1, &region);
    } else if (verb.starts_with("barrier")) {
      barrier(words);
    } else if (verb.ends_with("-event")) {
      useEvent(verb == "set-event");
    } else if (verb.ends_with("-event2")) {
      useEvent2(verb == "set-event2");
    } else if (verb == "secondary") {
      primary_ = std::exchange(commands_, begin(VK_COMMAND_BUFFER_LEVEL_SECONDARY));
    } else if (verb == "end-secondary") {
      require(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
      vkCmdExecuteCommands(primary_, 1, &commands_);
      commands_ = primary_;
    } else {
      submit(verb);
    }
  }

  std::uint32_t finish() {
    samples::memoryBarrier(commands_, {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT},
                           {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
    submit("idle");
    std::uint32_t checksum = 0;
    for (const auto& [name, buffer] : buffers_) {
      for (const std::uint32_t word : wordsOf(name)) {
        checksum = checksum * 31 + word;
      }
    }
    return checksum;
  }

 private:
  void addBuffer(const std::string& name, VkDeviceSize size_bytes, VkBufferUsageFlags usage) {
    buffers_[name] = gpu_.makeBuffer(name.c_str(), size_bytes, usage, samples::Memory::kHost);
    std::iota(wordsOf(name).begin(), wordsOf(name).end(), 0);
  }

  std::span<std::uint32_t> wordsOf(const std::string& name) const {
    return {static_cast<std::uint32_t*>(buffers_.at(name).mapped), kBufferWords};
  }

  VkDescriptorBufferInfo range(const std::string& text) const {
    VkDescriptorBufferInfo info{buffers_.at(text.substr(0, 1)).handle, 0, kBufferWords * 4};
    if (text.size() > 1) {
      info.offset = std::stoul(text.substr(2));
      info.range = std::stoul(text.substr(text.rfind(':') + 1));
    }
    return info;
  }

  VkCommandBuffer begin(VkCommandBufferLevel level) {
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, gpu_.commandPool(),
                                           level, 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    require(vkAllocateCommandBuffers(gpu_.device(), &info, &commands), "vkAllocateCommandBuffers");
    const VkCommandBufferInheritanceInfo inheritance{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferBeginInfo start{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, 0, &inheritance};
    require(vkBeginCommandBuffer(commands, &start), "vkBeginCommandBuffer");
    return commands;
  }

  void barrier(const std::vector<std::string>& words) {
    const samples::Access from = scopeNamed(words.at(1));
    const samples::Access to = scopeNamed(words.at(2));
    const bool is_global = words.size() == 3;
    const auto [buffer, offset, size] = range(is_global ? "a" : words[3]);
    constexpr std::uint32_t kAnyFamily = VK_QUEUE_FAMILY_IGNORED;
    if (words[0] == "barrier2") {
      const VkMemoryBarrier2 all{
          VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, from.stages, from.kinds, to.stages, to.kinds};
      const VkBufferMemoryBarrier2 one{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                       nullptr,
                                       from.stages,
                                       from.kinds,
                                       to.stages,
                                       to.kinds,
                                       kAnyFamily,
                                       kAnyFamily,
                                       buffer,
                                       offset,
                                       size};
      const VkDependencyInfo info{VK_STRUCTURE_TYPE_DEPENDENCY_INFO, nullptr, 0, is_global, &all, !is_global, &one};
      vkCmdPipelineBarrier2(commands_, &info);
    } else if (is_global) {
      samples::memoryBarrier(commands_, from, to);
    } else {
      const VkBufferMemoryBarrier one{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                      nullptr,
                                      from.kinds,
                                      to.kinds,
                                      kAnyFamily,
                                      kAnyFamily,
                                      buffer,
                                      offset,
                                      size};
      vkCmdPipelineBarrier(commands_, from.stages, to.stages, 0, 0, nullptr, 1, &one, 0, nullptr);
    }
  }

  void useEvent(bool set) {
    const samples::Access scope = scopeNamed("compute");
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, scope.kinds, scope.kinds};
    if (set) {
      vkCmdSetEvent(commands_, event_, scope.stages);
    } else {
      vkCmdWaitEvents(commands_, 1, &event_, scope.stages, scope.stages, 1, &barrier, 0, nullptr, 0, nullptr);
    }
  }

  void useEvent2(bool set) {
    const auto [stages, kinds] = scopeNamed("compute");
    const VkMemoryBarrier2 barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, stages, kinds, stages, kinds};
    const VkDependencyInfo info{VK_STRUCTURE_TYPE_DEPENDENCY_INFO, nullptr, 0, 1, &barrier};
    if (set) {
      vkCmdSetEvent2(commands_, event_, &info);
    } else {
      vkCmdWaitEvents2(commands_, 1, &event_, &info);
    }
  }

  void runPass(const std::string& before, samples::Access inner, const std::string& after) {
    std::vector<VkSubpassDependency> dependencies;
    if (after != "none") {
      const samples::Access to = scopeNamed(after);
      dependencies.push_back({0, VK_SUBPASS_EXTERNAL, inner.stages, to.stages, inner.kinds, to.kinds});
    }
    if (before != "none") {
      const samples::Access from = scopeNamed(before);
      dependencies.push_back({VK_SUBPASS_EXTERNAL, 0, from.stages, inner.stages, from.kinds, inner.kinds});
    }
    const VkSubpassDescription subpass{};
    VkRenderPass pass =
        gpu_.make(vkCreateRenderPass, vkDestroyRenderPass,
                  VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &subpass,
                                         static_cast<std::uint32_t>(dependencies.size()), dependencies.data()});
    VkFramebuffer target = gpu_.make(
        vkCreateFramebuffer, vkDestroyFramebuffer,
        VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 0, nullptr, 1, 1, 1});
    const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, target, {{}, {1, 1}}};
    vkCmdBeginRenderPass(commands_, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdEndRenderPass(commands_);
  }

  VkSemaphore makeSemaphore(bool timeline) {
    const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                         timeline ? VK_SEMAPHORE_TYPE_TIMELINE : VK_SEMAPHORE_TYPE_BINARY};
    return gpu_.make(vkCreateSemaphore, vkDestroySemaphore,
                     VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type});
  }

  void submit(const std::string& kind) {
    require(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
    const bool signals = kind == "semaphore" || kind.ends_with("timeline");
    const VkSemaphoreSubmitInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr,
                                       makeSemaphore(kind != "semaphore"), 1, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    const VkCommandBufferSubmitInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, commands_};
    const VkSubmitInfo2 info{VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             nullptr,
                             0,
                             wait_.has_value(),
                             wait_ ? &*wait_ : nullptr,
                             1,
                             &buffer,
                             signals,
                             &signal};
    VkFence fence = gpu_.make(vkCreateFence, vkDestroyFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    require(vkQueueSubmit2(gpu_.queue(), 1, &info, fence), "vkQueueSubmit2");
    wait_.reset();
    if (kind == "fence") {
      require(vkWaitForFences(gpu_.device(), 1, &fence, VK_TRUE, UINT64_MAX), "vkWaitForFences");
    } else if (kind == "host-timeline") {
      const VkSemaphoreWaitInfo wait{
          VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &signal.semaphore, &signal.value};
      require(vkWaitSemaphores(gpu_.device(), &wait, UINT64_MAX), "vkWaitSemaphores");
    } else if (signals) {
      wait_ = signal;
    } else if (kind == "again") {
      require(vkDeviceWaitIdle(gpu_.device()), "vkDeviceWaitIdle");
      require(vkQueueSubmit2(gpu_.queue(), 1, &info, VK_NULL_HANDLE), "vkQueueSubmit2");
      require(vkDeviceWaitIdle(gpu_.device()), "vkDeviceWaitIdle");
    } else if (kind == "idle") {
      require(vkQueueWaitIdle(gpu_.queue()), "vkQueueWaitIdle");
    } else if (kind != "submit") {
      throw std::runtime_error("unknown step: " + kind);
    }
    commands_ = begin(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
  }

  samples::Gpu& gpu_;
  std::optional<Binder> binder_;
  std::map<std::string, samples::Buffer> buffers_;
  VkEvent event_;
  VkCommandBuffer commands_;
  VkCommandBuffer primary_ = VK_NULL_HANDLE;
  std::optional<VkSemaphoreSubmitInfo> wait_;
};

void runScript(std::span<char*> steps) {
  VkPhysicalDeviceVulkan13Features newest{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                          .synchronization2 = VK_TRUE,
                                          .dynamicRendering = VK_TRUE,
                                          .maintenance4 = VK_TRUE};
  VkPhysicalDeviceVulkan12Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                         .pNext = &newest,
                                         .storageBuffer8BitAccess = VK_TRUE,
                                         .timelineSemaphore = VK_TRUE,
                                         .bufferDeviceAddress = VK_TRUE,
                                         .vulkanMemoryModel = VK_TRUE};
  const VkPhysicalDeviceFeatures2 features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer, {.robustBufferAccess = VK_TRUE, .shaderInt16 = VK_TRUE}};
  const std::array extensions{VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
  samples::Gpu gpu("kernel-runner", VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT,
                   {VK_API_VERSION_1_3, extensions, &features});
  Script script(gpu);
  for (const char* step : steps) {
    script.run(step);
  }
  fmt::print("checksum {}\n", script.finish());
}

}  // namespace
}  // namespace rollscope::test

int main(int argc, char** argv) {
  try {
    rollscope::test::runScript({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "kernel-runner: {}\n", error.what());
    return 2;
  }
}
