#include <rollscope.h>
#include <stdio.h>
#include <vulkan/vulkan_core.h>

int main(void) {
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  const struct RollscopePlot nothing = {.count = 7};
  VkInstance instance;
  rollscopeCheck("before Vulkan is loaded", 0, 0);
  if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS) {
    return 2;
  }
  rollscopePlot(&nothing);
  printf("recording %d, passed %d %d\n", rollscopeIsRecording(), rollscopeCheck(NULL, 1, 1), rollscopeCheck("", 2, 1));
  rollscopeEndFrame();
  return 0;
}
