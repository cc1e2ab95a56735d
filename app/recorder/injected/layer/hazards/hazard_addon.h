#pragma once

#include "app/recorder/injected/layer/addon.h"

namespace rollscope::layer {

// Records which buffer ranges each dispatch and transfer touches and what orders them and, with
// --check-races, what the shadow memory saw. It judges nothing: core/races does.
std::unique_ptr<Addon> makeHazardAddon();

}  // namespace rollscope::layer
