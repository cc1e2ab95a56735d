#include "core/hardware/gpu.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

// What real devices report to their driver. The first of each family is its typical one. Vangogh
// reports no clock; 1.6 GHz is its published peak.
constexpr Gpu kGpus[] = {
    {"polaris10", Family::kGfx8, 4, 8, 1360},  {"vega10", Family::kGfx9, 4, 16, 1630},
    {"raven", Family::kGfx9, 1, 2, 1400},      {"renoir", Family::kGfx9, 1, 2, 1800},
    {"navi10", Family::kGfx10, 2, 16, 2100},   {"navi21", Family::kGfx10_3, 4, 12, 2475},
    {"vangogh", Family::kGfx10_3, 1, 2, 1600}, {"rembrandt", Family::kGfx10_3, 1, 4, 2200},
    {"navi31", Family::kGfx11, 6, 24, 2371},   {"navi33", Family::kGfx11, 2, 8, 2356},
    {"phoenix", Family::kGfx11, 1, 4, 2700},   {"strix1", Family::kGfx11_5, 1, 4, 2900},
    {"gfx1201", Family::kGfx12, 4, 16, 2460},
};

bool holdsWord(std::string_view text, std::string_view word) {
  const auto is_alphanumeric = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_alphanumeric(text[at - 1])) && (end == text.size() || !is_alphanumeric(text[end]))) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string_view familyName(Family family) {
  constexpr std::string_view kNames[kFamilyCount] = {"gfx8", "gfx9", "gfx10", "gfx10.3", "gfx11", "gfx11.5", "gfx12"};
  return kNames[static_cast<std::size_t>(family)];
}

std::span<const Gpu> knownGpus() { return kGpus; }

const Gpu& typicalGpu(Family family) {
  return *std::find_if(std::begin(kGpus), std::end(kGpus), [&](const Gpu& gpu) { return gpu.family == family; });
}

Result<const Gpu*> findGpu(std::string_view name) {
  const std::string wanted = lowerCase(name);
  std::string names;
  for (const Gpu& gpu : kGpus) {
    if (gpu.name == wanted || familyName(gpu.family) == wanted) {
      return &gpu;
    }
    names += fmt::format("{}{}", names.empty() ? "" : ", ", gpu.name);
  }
  return fail(fmt::format("unknown GPU '{}'; choose one of {}", name, names));
}

const Gpu* gpuFromFileName(std::string_view file_name) {
  const std::string name = lowerCase(file_name);
  const Gpu* by_family = nullptr;
  for (const Gpu& gpu : kGpus) {
    if (holdsWord(name, gpu.name)) {
      return &gpu;
    }
    // A later match wins, since "gfx10.3" also holds "gfx10".
    if (holdsWord(name, familyName(gpu.family))) {
      by_family = &typicalGpu(gpu.family);
    }
  }
  return by_family;
}

std::vector<std::uint8_t> usableBanks(Family family) {
  if (family == Family::kGfx10_3) {
    return {1, 3, 4, 5, 6, 7};
  }
  return {1, 2, 3, 4, 5, 6, 7};
}

}  // namespace rollscope
