#include "app/recorder/injected/layer/translator.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>

#include "capture_format/spirv/module.h"
#include "capture_format/support/text.h"

namespace rollscope::layer {
namespace {

using rscap::Api;

struct Engine {
  std::string_view engine_name;
  std::string_view name;
  Api api;
};

constexpr std::string_view kDxvk = "DXVK";
constexpr Engine kEngines[] = {{"DXVK", kDxvk, Api::kDirect3d11},         {"vkd3d", "vkd3d", Api::kDirect3d12},
                               {"Damavand", "wined3d", Api::kDirect3d11}, {"mesa zink", "zink", Api::kOpenGl},
                               {"ANGLE", "ANGLE", Api::kOpenGl},          {"Dawn", "Dawn", Api::kWebGpu},
                               {"wgpu-hal", "wgpu", Api::kWebGpu}};

// Unknown if wined3d is not at work.
Api apiOfWined3d(std::string_view mapped_files) {
  if (!contains(mapped_files, "/wined3d.dll")) {
    return Api::kUnknown;
  }
  return contains(mapped_files, "/d3d11.dll")  ? Api::kDirect3d11
         : contains(mapped_files, "/d3d9.dll") ? Api::kDirect3d9
                                               : Api::kUnknown;
}

}  // namespace

Translator Translator::of(const VkApplicationInfo& application, std::string_view mapped_files) {
  const std::string_view engine_name = application.pEngineName != nullptr ? application.pEngineName : "";
  const Engine* const engine = std::find_if(std::begin(kEngines), std::end(kEngines),
                                            [&](const Engine& each) { return each.engine_name == engine_name; });
  if (engine == std::end(kEngines)) {
    return {};
  }
  Translator found{std::string(engine->name), engine->api};
  if (engine->name == kDxvk || engine->api == Api::kDirect3d12) {
    const std::uint32_t version = application.engineVersion;
    found.name += " " + std::to_string(VK_API_VERSION_MAJOR(version)) + "." +
                  std::to_string(VK_API_VERSION_MINOR(version)) + "." + std::to_string(VK_API_VERSION_PATCH(version));
    // This is how DXVK tells drivers of Direct3D 9.
    found.api = engine->name == kDxvk && (application.applicationVersion & 1) != 0 ? Api::kDirect3d9 : found.api;
  } else if (const Api above = apiOfWined3d(mapped_files); above != Api::kUnknown) {
    found = {engine->api == Api::kOpenGl ? "wined3d and " + found.name : found.name, above};
  }
  return found;
}

// DXVK gives each kind a colour of its own. The name would not do, since a program may have a "Depth pass 1" too.
bool Translator::ownsLabel(const VkDebugUtilsLabelEXT& label) const {
  constexpr std::uint32_t kColours[] = {0xDCC0A2, 0xC0DCA2, 0xD0E6B8, 0xC0A2DC, 0xD0B8E6, 0xF0E6DC, 0xF0DCF0, 0x9BDED9};
  if (!name.starts_with(kDxvk)) {
    return false;
  }
  std::uint32_t colour = 0;
  for (int channel = 0; channel < 3; ++channel) {
    colour = colour << 8 | static_cast<std::uint8_t>(std::lround(label.color[channel] * 255));
  }
  return std::find(std::begin(kColours), std::end(kColours), colour) != std::end(kColours);
}

// DXVK gives the stage and the SHA-1 of the bytecode as the module's source file.
std::string Translator::shaderName(Words spirv) const {
  constexpr std::size_t kSha1Digits = 40;
  constexpr std::size_t kShownDigits = 8;
  for (std::size_t at = spirv::kHeaderWords; name.starts_with(kDxvk) && at < spirv.size();) {
    const std::size_t length = std::clamp<std::size_t>(spirv[at] >> spv::WordCountShift, 1, spirv.size() - at);
    const spirv::Instruction instruction{spirv.subspan(at, length)};
    if (instruction.op() == spv::Op::OpString) {
      const std::string file = instruction.text(2);
      const std::size_t digits = file.rfind('_') + 1;
      return digits > 0 && file.size() == digits + kSha1Digits ? file.substr(0, digits + kShownDigits) : "";
    }
    at += length;
  }
  return {};
}

std::string wineMappedFiles() {
  std::ifstream maps("/proc/self/maps");
  const std::string text(std::istreambuf_iterator<char>(maps), {});
  return contains(text, "/ntdll.so") ? lowerCase(text) : "";
}

}  // namespace rollscope::layer
