#include "core/hardware/gpu.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

// What real devices report to their driver. The first of each family is its typical one. Vangogh
// reports no clock; 1.6 GHz is its published peak. Navi21 has a fourth engine, which is fused off.
constexpr Gpu kGpus[] = {
    {"polaris10", Family::kGfx8, 4, 8, 1360, 36, 8, 256},  {"vega10", Family::kGfx9, 4, 16, 1630, 64, 10, 256},
    {"raven", Family::kGfx9, 1, 2, 1400, 10, 10, 256},     {"renoir", Family::kGfx9, 1, 2, 1800, 7, 10, 256},
    {"navi10", Family::kGfx10, 2, 16, 2100, 40, 20, 512},  {"navi21", Family::kGfx10_3, 3, 12, 2475, 60, 16, 512},
    {"vangogh", Family::kGfx10_3, 1, 2, 1600, 8, 16, 512}, {"rembrandt", Family::kGfx10_3, 1, 4, 2200, 12, 16, 512},
    {"navi31", Family::kGfx11, 6, 24, 2371, 96, 16, 768},  {"navi33", Family::kGfx11, 2, 8, 2356, 32, 16, 512},
    {"phoenix", Family::kGfx11, 1, 4, 2700, 12, 16, 512},  {"strix1", Family::kGfx11_5, 1, 4, 2900, 16, 16, 512},
    {"gfx1201", Family::kGfx12, 4, 16, 2460, 64, 16, 768},
};

bool holdsWord(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !isAlphanumeric(text[at - 1])) && (end == text.size() || !isAlphanumeric(text[end]))) {
      return true;
    }
  }
  return false;
}

const Gpu* gpuNamedIn(std::string_view text, std::optional<Family> family = std::nullopt) {
  const auto* found = std::find_if(std::begin(kGpus), std::end(kGpus), [&](const Gpu& gpu) {
    return holdsWord(text, gpu.name) && family.value_or(gpu.family) == gpu.family;
  });
  return found == std::end(kGpus) ? nullptr : found;
}

// The last of "gfx9", "gfx10.3", "gfx10_3", "gfx103", "gfx1030" and their like.
std::optional<Family> familyNamedIn(std::string text) {
  using enum Family;
  // '#' is any hex digit. A longer form comes before one that it starts with.
  constexpr std::pair<std::string_view, Family> kForms[] = {
      {"10.3", kGfx10_3}, {"103", kGfx10_3},  {"103#", kGfx10_3}, {"11.5", kGfx11_5},
      {"115", kGfx11_5},  {"115#", kGfx11_5}, {"8", kGfx8},       {"8##", kGfx8},
      {"9", kGfx9},       {"9##", kGfx9},     {"10", kGfx10},     {"101#", kGfx10},
      {"11", kGfx11},     {"110#", kGfx11},   {"12", kGfx12},     {"120#", kGfx12}};
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '_' || c == '-'; }, '.');
  std::optional<Family> family;
  for (std::size_t at = text.find("gfx"); at != std::string::npos; at = text.find("gfx", at + 1)) {
    const std::string_view rest = std::string_view(text).substr(at + 3);
    const auto* form = std::find_if(std::begin(kForms), std::end(kForms), [&](const auto& each) {
      const std::size_t size = each.first.size();
      return rest.size() >= size && (rest.size() == size || !isAlphanumeric(rest[size])) &&
             std::equal(each.first.begin(), each.first.end(), rest.begin(), [](char wanted, char c) {
               return wanted == c || (wanted == '#' && contains("0123456789abcdef", {&c, 1}));
             });
    });
    if (form != std::end(kForms) && (at == 0 || !isAlphanumeric(text[at - 1]))) {
      family = form->second;
    }
  }
  return family;
}

// Mesa's names, old and new, for the chips that are not in the list.
std::optional<Family> familyOfOtherChip(std::string_view text) {
  constexpr std::pair<Family, std::string_view> kChips[] = {
      {Family::kGfx8, "tonga iceland carrizo fiji stoney polaris11 polaris12 vegam"},
      {Family::kGfx9, "vega12 vega20 raven2"},
      {Family::kGfx10, "navi12 navi14"},
      {Family::kGfx10_3,
       "navi22 navi23 navi24 raphael mendocino sienna_cichlid navy_flounder dimgrey_cavefish beige_goby yellow_carp"},
      {Family::kGfx11, "navi32 phoenix2"},
      {Family::kGfx11_5, "strix_halo krackan1"},
      {Family::kGfx12, "navi44 navi48"}};
  for (auto [family, names] : kChips) {
    while (!names.empty()) {
      if (holdsWord(text, takeUntil(names, ' '))) {
        return family;
      }
    }
  }
  return familyNamedIn(std::string(text));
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
  std::string wanted = lowerCase(name);
  std::replace(wanted.begin(), wanted.end(), '_', '.');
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
  const std::optional<Family> family = familyNamedIn(name);
  const Gpu* const gpu = gpuNamedIn(name, family);
  return gpu == nullptr && family ? &typicalGpu(*family) : gpu;
}

const Gpu* gpuOfChip(std::string_view device_name, const Gpu* relative) {
  const std::string name = lowerCase(device_name);
  if (const Gpu* const gpu = gpuNamedIn(name)) {
    return gpu;
  }
  const std::optional<Family> family = familyOfOtherChip(name);
  if (!family) {
    return nullptr;
  }
  return relative != nullptr && relative->family == *family ? relative : &typicalGpu(*family);
}

std::vector<std::uint8_t> usableBanks(Family family) {
  if (family == Family::kGfx10_3) {
    return {1, 3, 4, 5, 6, 7};
  }
  return {1, 2, 3, 4, 5, 6, 7};
}

}  // namespace rollscope
