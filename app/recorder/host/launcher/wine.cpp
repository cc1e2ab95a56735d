#include "app/recorder/host/launcher/wine.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "capture_format/support/bytes.h"
#include "capture_format/support/text.h"

namespace rollscope::recorder {
namespace {

constexpr const char* kDxvkDebug = "DXVK_DEBUG";
constexpr std::uint16_t kMachineI386 = 0x14C;

std::string openingOf(const std::filesystem::path& file) {
  std::error_code ignored;
  std::string text(std::filesystem::is_regular_file(file, ignored) ? std::size_t{64} << 10 : 0, '\0');
  text.resize(text.empty() ? 0 : std::ifstream(file).read(text.data(), std::ssize(text)).gcount());
  return text;
}

// The processor that a Windows program is for; zero for any other file.
std::uint16_t windowsMachineOf(const std::filesystem::path& file) {
  constexpr std::size_t kHeaderPointer = 0x3C;
  constexpr std::uint32_t kPeSignature = 0x4550;
  const std::string opening = openingOf(file);
  const std::size_t header = loadAt<std::uint32_t>(asBytes(opening), kHeaderPointer);
  return opening.starts_with("MZ") && loadAt<std::uint32_t>(asBytes(opening), header) == kPeSignature
             ? loadAt<std::uint16_t>(asBytes(opening), header + sizeof kPeSignature)
             : 0;
}

bool speaksOfWine(std::string_view text) {
  const std::string lower = lowerCase(text);
  for (auto start = lower.begin(); start != lower.end();) {
    const auto end = std::find_if_not(start, lower.end(), isAlphanumeric);
    const std::string_view word(start, end);
    if (word == "wine" || word == "wine64" || word == "proton" ||
        (word == "exe" && start != lower.begin() && start[-1] == '.')) {
      return true;
    }
    start = std::find_if(end, lower.end(), isAlphanumeric);
  }
  return false;
}

}  // namespace

void startThroughWine(RecordPlan& plan) {
  if (windowsMachineOf(plan.command.front()) != 0) {
    const std::string loader = Environment::inherited().get("WINELOADER");
    plan.command.insert(plan.command.begin(), loader.empty() ? "wine" : loader);
  }
}

bool usesWine(const RecordPlan& plan) {
  return std::any_of(plan.command.begin(), plan.command.end(), speaksOfWine) ||
         std::any_of(plan.inputs.begin(), plan.inputs.end(), [](const std::filesystem::path& file) {
           const std::string opening = openingOf(file);
           return opening.starts_with("#!") && speaksOfWine(opening);
         });
}

void prepareForWine(Environment& environment) {
  if (environment.get(kDxvkDebug).empty()) {
    environment.set(kDxvkDebug, "markers");
  }
  if (const std::string overrides = environment.get("WINEDLLOVERRIDES"); !contains(overrides, "winedbg")) {
    environment.set("WINEDLLOVERRIDES", overrides + (overrides.empty() ? "" : ";") + "winedbg.exe=");
  }
}

std::string describeWineChanges(const Environment& original, const std::string& translator) {
  return translator.starts_with("DXVK") && original.get(kDxvkDebug).empty()
             ? "DXVK_DEBUG=markers was set, to get the program's markers; it tells the program that a profiler "
               "listens, and DXVK_DEBUG=none prevents that"
             : "";
}

bool isWineService(pid_t process) {
  constexpr std::string_view kServices[] = {"services.exe", "winedevice.exe", "plugplay.exe",
                                            "svchost.exe",  "rpcss.exe",      "explorer.exe"};
  std::string name;
  std::getline(std::ifstream("/proc/" + std::to_string(process) + "/comm"), name);
  return name.starts_with("wineserver") ||
         std::find(std::begin(kServices), std::end(kServices), name) != std::end(kServices);
}

std::string adviseOnWine(const RecordPlan& plan) {
  const auto is_32_bit = [](const std::filesystem::path& file) { return windowsMachineOf(file) == kMachineI386; };
  if (std::any_of(plan.inputs.begin(), plan.inputs.end(), is_32_bit)) {
    return "it is a 32-bit Windows program, which needs a Wine with WoW64, or else a 32-bit Wine and Rollscope's "
           "32-bit libraries";
  }
  return {};
}

}  // namespace rollscope::recorder
