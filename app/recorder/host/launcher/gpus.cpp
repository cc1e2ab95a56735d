#include "app/recorder/host/launcher/gpus.h"

#include <fmt/format.h>

#include "app/recorder/host/launcher/drivers.h"

namespace rollscope::recorder {

Result<std::string> describeVirtualGpus() {
  const auto workspace = Workspace::create();
  if (!workspace) {
    return fail(workspace.error());
  }
  constexpr std::string_view kRow = "{:<11}{:<9}{:<25}{}\n";
  std::string table = fmt::format(kRow, "Name", "Family", "Like", "Installed Mesa");
  std::string footer = "The installed RADV starts on none of them; `vulkaninfo` may say why.";
  for (const VirtualGpu& gpu : virtualGpus()) {
    const auto answer = probeVirtualRadeon(gpu, **workspace);
    const bool supported = answer && !answer->device.empty();
    table += fmt::format(kRow, gpu.name, gpu.family, gpu.product,
                         supported ? "supported"
                         : answer  ? "not supported"
                                   : "unknown");
    if (supported || !answer) {
      footer = supported ? "Driver: " + answer->driver : answer.error().message;
    }
  }
  return table + "\n" + footer + "\n";
}

}  // namespace rollscope::recorder
