// Works out which draw or dispatch launched each wave of a trace.
#pragma once

#include "core/load/trace/command_log.h"
#include "core/load/trace/traced_run.h"

namespace rollscope::trace {

// Gives each wave its draw or dispatch, and each of those the span of its waves. Commands are numbered
// from `first_event`. Adds to the trace's counts of graphics waves.
void attributeWaves(TracedRun& traced, CommandLog& log, EventIndex first_event, ThreadTrace& trace);

}  // namespace rollscope::trace
