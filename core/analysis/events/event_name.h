// What people call an event.
#pragma once

#include <string>

#include "core/model/capture.h"

namespace rollscope {

// Its API call, or else "Draw", "Dispatch" or "Barrier".
std::string eventName(const Capture& capture, const EventRef& event);

}  // namespace rollscope
