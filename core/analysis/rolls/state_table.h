// The context state in force at one draw, in the API's terms or as register fields.
#pragma once

#include <optional>

#include "core/model/capture.h"
#include "core/model/table.h"

namespace rollscope {

// The first draw with context state at or beyond `event`, going up (1) or down (-1).
std::optional<EventIndex> drawFrom(const Capture& capture, EventIndex event, int direction);

// `draw` is one that drawFrom() gave. What changed since the previous draw comes first.
Table stateSummaryTable(const Capture& capture, EventIndex draw);

// A tree under the groups of API state. With `only_changed`, what is as it was at the previous draw is left out.
Table stateTable(const Capture& capture, EventIndex draw, bool only_changed);

}  // namespace rollscope
