// Asks the driver about the code that it makes for pipelines.
#pragma once

#include <vulkan/vulkan_core.h>

#include <memory>
#include <span>
#include <vector>

#include "app/recorder/injected/layer/chain.h"
#include "app/recorder/injected/layer/device_request.h"
#include "capture_format/rscap/records.h"

namespace rollscope::layer {

class Device;

// False if the device cannot tell.
bool enablePipelineStatistics(DeviceRequest& request);

// Copies of the program's create infos, with the flags that make the driver keep its statistics and assembly.
template <typename Info>
class StatisticsRequest {
 public:
  StatisticsRequest(const Device& device, std::span<const Info> originals);

  const Info* infos() const { return infos_.data(); }
  // For the pipeline that was made of that info: an executables.Compiled, which is empty for a library. Null if the
  // driver was not asked.
  std::shared_ptr<const rscap::Extension> answer(std::size_t index, VkPipeline pipeline) const;

 private:
  struct Asked {
    bool flagged = false;
    bool is_library = false;
  };

  Asked addFlags(Info& info);

  const Device& device_;
  std::vector<Info> infos_;
  std::vector<Asked> asked_;
  ChainCopy chains_;
};

}  // namespace rollscope::layer
