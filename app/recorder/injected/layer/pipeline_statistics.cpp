#include "app/recorder/injected/layer/pipeline_statistics.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "app/recorder/injected/layer/device.h"
#include "app/recorder/injected/layer/newer_vulkan.h"
#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/executables.proto.h"

namespace rollscope::layer {
namespace {

template <typename Item, typename Info>
std::vector<Item> listFromDriver(VkResult (*list)(VkDevice, const Info*, std::uint32_t*, Item*), VkDevice device,
                                 const Info& info, VkStructureType type) {
  std::uint32_t count = 0;
  if (list == nullptr || list(device, &info, &count, nullptr) < VK_SUCCESS) {
    return {};
  }
  std::vector<Item> items(count, Item{.sType = type});
  items.resize(count == 0 || list(device, &info, &count, items.data()) < VK_SUCCESS ? 0 : count);
  return items;
}

std::string assemblyOf(const Driver& driver, const VkPipelineExecutableInfoKHR& info) {
  const auto list = driver.vkGetPipelineExecutableInternalRepresentationsKHR;
  auto texts =
      listFromDriver(list, driver.device, info, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR);
  const auto found = std::find_if(texts.begin(), texts.end(), [](const auto& text) {
    return text.isText != VK_FALSE && std::string_view(text.name) == "Assembly";
  });
  if (found == texts.end()) {
    return {};
  }
  std::string assembly(found->dataSize, '\0');
  found->pData = assembly.data();
  auto count = static_cast<std::uint32_t>(texts.size());
  list(driver.device, &info, &count, texts.data());
  return assembly.substr(0, assembly.find('\0'));
}

executables::Compiled compiledOf(const Device& device, VkPipeline pipeline) {
  const Driver& driver = device.driver;
  executables::Compiled compiled;
  VkPipelineExecutableInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline, 0};
  for (const auto& properties :
       listFromDriver(driver.vkGetPipelineExecutablePropertiesKHR, driver.device,
                      VkPipelineInfoKHR{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline},
                      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR)) {
    executables::Executable& executable = compiled.executables.emplace_back();
    executable.stages = properties.stages;
    executable.wave_size = properties.subgroupSize;
    for (const auto& statistic : listFromDriver(driver.vkGetPipelineExecutableStatisticsKHR, driver.device, info,
                                                VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
      if (statistic.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR) {
        executable.statistics.push_back({statistic.name, statistic.value.u64});
      }
    }
    executable.assembly = device.settings().isa ? assemblyOf(driver, info) : "";
    ++info.executableIndex;
  }
  return compiled;
}

// RADV crashes if it is asked about code that was compiled without the flags.
bool bringsUnflaggedCode(const Device& device, const void* chain) {
  const auto* binaries = findInChain<PipelineBinaries>(chain, PipelineBinaries::kType);
  const auto* linked =
      findInChain<VkPipelineLibraryCreateInfoKHR>(chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  return (binaries != nullptr && binaries->count > 0) ||
         (linked != nullptr &&
          std::any_of(linked->pLibraries, linked->pLibraries + linked->libraryCount, [&](VkPipeline handle) {
            const auto library = device.pipelines.find(handle);
            return !library || !library->compiled;
          }));
}

}  // namespace

// Every device with the extension has the feature.
bool enablePipelineStatistics(DeviceRequest& request) {
  auto* features = request.enableExtension(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME)
                       ? request.featureStructure<VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(
                             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)
                       : nullptr;
  if (features != nullptr) {
    features->pipelineExecutableInfo = VK_TRUE;
  }
  return features != nullptr;
}

template <typename Info>
StatisticsRequest<Info>::StatisticsRequest(const Device& device, std::span<const Info> originals)
    : device_(device), infos_(originals.begin(), originals.end()) {
  for (Info& info : infos_) {
    asked_.push_back(device.settings().statistics && !bringsUnflaggedCode(device, info.pNext) ? addFlags(info)
                                                                                              : Asked{});
  }
}

// The newer flags take the place of the older.
template <typename Info>
typename StatisticsRequest<Info>::Asked StatisticsRequest<Info>::addFlags(Info& info) {
  VkFlags added = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  if (device_.settings().isa) {
    added |= VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  }
  const auto add_to = [added](auto& flags) {
    flags |= added;
    return Asked{true, (flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0};
  };
  if (findInChain<PipelineFlags>(info.pNext, PipelineFlags::kType) == nullptr) {
    return add_to(info.flags);
  }
  auto* newer = static_cast<PipelineFlags*>(chains_.writable(&info, PipelineFlags::kType));
  return newer != nullptr ? add_to(newer->flags) : Asked{};
}

template <typename Info>
std::shared_ptr<const rscap::Extension> StatisticsRequest<Info>::answer(std::size_t index, VkPipeline pipeline) const {
  if (!asked_[index].flagged) {
    return nullptr;
  }
  return std::make_shared<const rscap::Extension>(
      rscap::makeExtension(asked_[index].is_library ? executables::Compiled{} : compiledOf(device_, pipeline)));
}

template class StatisticsRequest<VkGraphicsPipelineCreateInfo>;
template class StatisticsRequest<VkComputePipelineCreateInfo>;

}  // namespace rollscope::layer
