// Recognises the layers of translation through which programs of other APIs reach Vulkan.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string>
#include <string_view>

#include "capture_format/rscap/records.h"
#include "capture_format/support/bytes.h"

namespace rollscope::layer {

struct Translator {
  // `mapped_files` is the text of /proc/self/maps, which tells what Wine's own Direct3D was loaded for.
  static Translator of(const VkApplicationInfo& application, std::string_view mapped_files);

  bool isDirect3d() const { return api >= rscap::Api::kDirect3d9 && api <= rscap::Api::kDirect3d12; }
  // Whether a label only marks the translator's own command buffers or passes. Those begin and end in the middle of
  // the program's markers, at points that differ from run to run.
  bool ownsLabel(const VkDebugUtilsLabelEXT& label) const;
  // What it calls the program's shader that it made a module of, as "FS_5e6f7a8b"; empty if it does not say.
  std::string shaderName(Words spirv) const;

  std::string name;  // with any version; empty for a program that calls Vulkan itself
  rscap::Api api = rscap::Api::kVulkan;
};

// Empty unless this process is a Windows program under Wine.
std::string wineMappedFiles();

}  // namespace rollscope::layer
