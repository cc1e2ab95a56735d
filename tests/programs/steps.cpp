// steps STEP...: a Vulkan program that does as its arguments say, for testing how recordings end.
#include <fcntl.h>
#include <rollscope.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <map>
#include <string>

#include "app/samples/common/gpu.h"

int main(int argc, char** argv) try {
  using namespace rollscope::samples;
  Gpu gpu("steps", VK_QUEUE_COMPUTE_BIT);
  int at = 1;
  const auto work = [&] {
    VkCommandBuffer commands = gpu.begin();
    const Access all{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT};
    memoryBarrier(commands, all, all);
    gpu.finish(commands);
    usleep(1000);
  };
  const auto frames = [&] {
    for (int left = std::stoi(argv[++at]); left > 0; --left) {
      work();
      rollscopeEndFrame();
    }
  };
  // As a daemon does. Its file then has the lowest free number.
  const auto close_all_and_save = [&] {
    closefrom(3);
    dprintf(open(argv[++at], O_WRONLY | O_CREAT, 0600), "saved");
  };
  const auto label_queue = [&] {
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = argv[++at]};
    reinterpret_cast<PFN_vkQueueInsertDebugUtilsLabelEXT>(
        vkGetDeviceProcAddr(gpu.device(), "vkQueueInsertDebugUtilsLabelEXT"))(gpu.queue(), &label);
  };
  const auto label_commands = [&] {
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = argv[++at]};
    VkCommandBuffer commands = gpu.begin();
    reinterpret_cast<PFN_vkCmdInsertDebugUtilsLabelEXT>(
        vkGetDeviceProcAddr(gpu.device(), "vkCmdInsertDebugUtilsLabelEXT"))(commands, &label);
    gpu.finish(commands);
  };
  const auto await_file = [&] {
    for (++at; access(argv[at], F_OK) != 0;) {
      usleep(1000);
    }
  };
  const std::map<std::string, std::function<void()>> steps{{"work", work},
                                                           {"frames", frames},
                                                           {"close-all-and-save", close_all_and_save},
                                                           {"fail-check", [] { rollscopeCheck("sum", 1, 0); }},
                                                           {"end-launcher", [] { kill(getppid(), SIGTERM); }},
                                                           {"trigger", rollscopeTrigger},
                                                           {"signal-launcher", [] { kill(getppid(), SIGUSR1); }},
                                                           {"label-queue", label_queue},
                                                           {"label-commands", label_commands},
                                                           {"await-file", await_file},
                                                           {"hang", [] { pause(); }},
                                                           {"die", [] { raise(SIGKILL); }},
                                                           {"exit-3", [] { std::exit(3); }},
                                                           {"again", [&] { at = 0; }}};
  for (; at < argc; ++at) {
    steps.at(argv[at])();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
