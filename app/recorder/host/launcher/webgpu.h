// The switches and variables that send WebGPU through the Vulkan loader, with its labels.
#pragma once

#include <string>
#include <vector>

#include "app/recorder/host/launcher/environment.h"
#include "app/recorder/host/launcher/plan.h"
#include "app/recorder/host/launcher/workspace.h"

namespace rollscope::recorder {

// Those that a Chromium needs to be recorded, less its profile.
std::vector<std::string> browserSwitches(bool dawn_on_vulkan = false);

// Gives the command to run. A Chromium in it gets each switch that it lacks, and the user is told. Deno and Node get
// the script that carries labels to the layer.
Result<std::vector<std::string>> prepareForWebGpu(const RecordPlan& plan, const Workspace& workspace,
                                                  Environment& environment);

}  // namespace rollscope::recorder
