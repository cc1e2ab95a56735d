#include "app/recorder/host/launcher/lookout.h"

#include <elf.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <initializer_list>
#include <string_view>

#include "app/recorder/host/launcher/processes.h"
#include "app/recorder/host/launcher/supervisor.h"
#include "app/recorder/host/launcher/webgpu.h"
#include "app/recorder/host/launcher/workspace.h"
#include "capture_format/support/text.h"
#include "core/base/files.h"

namespace rollscope::recorder {
namespace {

constexpr std::chrono::milliseconds kLongestLookPeriod(2000);

bool hasMapped(const std::filesystem::path& process, std::initializer_list<std::string_view> libraries) {
  const auto maps = platform::readFile(process / "maps");
  return maps && std::any_of(libraries.begin(), libraries.end(),
                             [&](std::string_view library) { return contains(asText(*maps), library); });
}

// Dawn loads SwiftShader merely to list it, but only a device starts its workers. Those are looked for first, since
// reading a process's mappings holds it up.
bool runsSwiftShader(const std::filesystem::path& process) {
  std::error_code error;
  for (std::filesystem::directory_iterator thread(process / "task", error), end; !error && thread != end;
       thread.increment(error)) {
    if (const auto name = platform::readFile(thread->path() / "comm"); name && asText(*name).starts_with("Thread<")) {
      return hasMapped(process, {"/libvk_swiftshader.so"});
    }
  }
  return false;
}

}  // namespace

std::string explainIf32Bit(const std::filesystem::path& program) {
  char identity[EI_NIDENT] = {};
  std::ifstream(program).read(identity, sizeof identity);
  if (std::string_view(identity, SELFMAG) != ELFMAG || identity[EI_CLASS] != ELFCLASS32 || has32BitLibraries()) {
    return {};
  }
  std::error_code ignored;
  return fmt::format(
      "{} is a 32-bit program, and this Rollscope has no 32-bit libraries; with g++-multilib installed, `./dev "
      "build32` or `./dev package` makes them",
      std::filesystem::canonical(program, ignored).filename().string());
}

void Lookout::look(pid_t except) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_look_) {
    return;
  }
  next_look_ = now + period_;
  period_ = std::min(period_ * 9 / 8, kLongestLookPeriod);
  for (const pid_t id : findDescendants(except)) {
    const std::filesystem::path process = "/proc/" + std::to_string(id);
    // Steam starts every game through 32-bit programs that draw nothing.
    if (const std::string sentence = on_32_bit_.empty() ? explainIf32Bit(process / "exe") : "";
        !sentence.empty() && hasMapped(process, {"/libvulkan", "/libGL", "/libEGL"})) {
      on_32_bit_ = sentence;
      tellUser("warning: " + sentence);
    }
    if (on_swiftshader_.empty() && runsSwiftShader(process)) {
      on_swiftshader_ = fmt::format(
          "the program ran work on SwiftShader, past the Vulkan loader, as Dawn does when it accepts no other device; "
          "a Chromium or Electron needs {}",
          fmt::join(browserSwitches(), " "));
    }
  }
}

}  // namespace rollscope::recorder
