#pragma once

#include "core/trace/command_log.h"
#include "core/trace/recording.h"

namespace rollscope::trace {

// Gives each wave its draw or dispatch, and each of those the span of its waves. Commands are numbered
// from `first_event`. Adds to the trace's counts of graphics waves.
void attributeWaves(Recording& recording, CommandLog& log, EventIndex first_event, ThreadTrace& trace);

}  // namespace rollscope::trace
