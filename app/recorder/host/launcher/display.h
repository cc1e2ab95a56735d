// A private X server, for recording where there is no display.
#pragma once

#include <string_view>

#include "app/recorder/host/launcher/processes.h"
#include "app/recorder/host/launcher/workspace.h"

namespace rollscope::recorder {

// Starts an Xvfb that only programs with `environment` can reach, and names it there.
Result<Helper> startPrivateDisplay(const Workspace& workspace, bool with_randr, Environment& environment);

// As far as the display's lock file tells.
bool isXvfbWithRandr(std::string_view display);

}  // namespace rollscope::recorder
