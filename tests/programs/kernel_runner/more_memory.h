// The memory that a kernel reaches other than through a storage buffer.
#pragma once

#include "app/samples/common/gpu.h"

namespace rollscope::test {

// Set 1 has an r32ui image of 256 by 2 texels, and a texel buffer of 256. The push constant is a buffer's address.
VkDescriptorSetLayout makeMoreMemoryLayout(samples::Gpu& gpu);
void bindMoreMemory(samples::Gpu& gpu, VkCommandBuffer commands, VkPipelineLayout layout, VkBuffer texels_and_address);

}  // namespace rollscope::test
