#include "app/recorder/host/launcher/webgpu.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "app/recorder/host/launcher/supervisor.h"
#include "capture_format/support/text.h"
#include "core/base/files.h"
#include "core/base/process.h"

namespace rollscope::recorder {
namespace {

constexpr const char* kLabelScript = "webgpu_labels.cjs";

bool namesBrowser(const std::string& word) {
  const std::string name = std::filesystem::path(word).filename().string();
  return name == "chromium" || name == "chromium-browser" || name == "chrome" || name.starts_with("google-chrome");
}

// Also within the text that a shell is given.
bool namesJavaScriptRuntime(std::string_view text) {
  while (!text.empty()) {
    const std::filesystem::path name = std::filesystem::path(takeUntil(text, ' ')).filename();
    if (name == "deno" || name == "node" || name == "npm" || name == "npx") {
      return true;
    }
  }
  return false;
}

// The user's own value of a switch stands.
void addSwitches(std::vector<std::string>& command, std::ptrdiff_t browser, std::vector<std::string> switches) {
  std::erase_if(switches, [&](const std::string& wanted) {
    const std::string name = wanted.substr(0, wanted.find('='));
    return std::any_of(command.begin(), command.end(),
                       [&](const std::string& word) { return word == name || word.starts_with(name + "="); });
  });
  command.insert(command.begin() + browser + 1, switches.begin(), switches.end());
  if (!switches.empty()) {
    tellUser(fmt::format("the browser also gets {}. These loosen its sandbox, so open only pages that you trust",
                         fmt::join(switches, " ")));
  }
}

bool asksForDawnOnVulkan(const std::string& word) {
  return word.starts_with("--enable-features=") && contains(word, "Vulkan");
}

// A copy, since Deno would need permission to follow a link.
Status loadLabelScript(const Workspace& workspace, Environment& environment) {
  const auto text = platform::readFile(platform::libraryFolder() / kLabelScript);
  if (!text) {
    return fail(
        fmt::format("cannot read {}: {}; build or install Rollscope again", kLabelScript, text.error().message));
  }
  return workspace.writeFile(kLabelScript, asText(*text)).map([&](const std::filesystem::path& script) {
    environment.set("NODE_OPTIONS", "--require " + script.string() + " " + environment.get("NODE_OPTIONS"));
  });
}

}  // namespace

std::vector<std::string> browserSwitches(bool dawn_on_vulkan) {
  std::vector<std::string> switches{"--enable-unsafe-webgpu", "--enable-gpu", "--ignore-gpu-blocklist",
                                    "--use-angle=vulkan"};
  if (dawn_on_vulkan) {
    switches.emplace_back("--disable-gpu-sandbox");
  } else {
    // A GPU process of its own skips its exit handlers, and without one only the compatibility mode reaches a driver.
    switches.insert(switches.end(), {"--in-process-gpu", "--use-webgpu-adapter=opengles", "--force-webgpu-compat"});
  }
  return switches;
}

Result<std::vector<std::string>> prepareForWebGpu(const RecordPlan& plan, const Workspace& workspace,
                                                  Environment& environment) {
  std::vector<std::string> command = plan.command;
  if (const auto browser = std::find_if(command.begin(), command.end(), namesBrowser); browser != command.end()) {
    std::vector<std::string> switches = browserSwitches(std::any_of(browser, command.end(), asksForDawnOnVulkan));
    // With the usual profile it would hand the page to a browser that is already running.
    switches.insert(switches.end(), {"--user-data-dir=" + (workspace.path() / "browser").string(), "--no-first-run"});
    addSwitches(command, browser - command.begin(), switches);
  }
  if (environment.get("DENO_WEBGPU_BACKEND").empty()) {
    environment.set("DENO_WEBGPU_BACKEND", "vulkan");
  }
  const bool runs_script = std::any_of(command.begin(), command.end(), namesJavaScriptRuntime);
  return (runs_script ? loadLabelScript(workspace, environment) : Status()).map([&] { return command; });
}

}  // namespace rollscope::recorder
