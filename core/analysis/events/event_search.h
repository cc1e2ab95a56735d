#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/capture.h"

namespace rollscope {

// Its API call, or else "Draw", "Dispatch" or "Barrier".
std::string eventName(const Capture& capture, const EventRef& event);

// The events whose kind, call, state calls, label, pipeline or cause of a roll holds `text`, in any
// letter case. "120" and "#120" find that event alone.
std::vector<EventIndex> searchEvents(const Capture& capture, std::string_view text);

}  // namespace rollscope
