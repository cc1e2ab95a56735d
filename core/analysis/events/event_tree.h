// The events as the window's tree groups and ranks them.
#pragma once

#include "core/analysis/tables.h"

namespace rollscope {

// The table `events`, with two more columns: `submit`, and `cost_ns`, an event's duration and its stall together.
Result<Table> eventsForTree(const TableSource& source);

}  // namespace rollscope
