// Finds the contexts and the context stalls of a traced run.
#pragma once

#include <vector>

#include "core/load/trace/command_log.h"
#include "core/load/trace/traced_run.h"

namespace rollscope::trace {

struct ContextHistory {
  struct Context {
    ContextSpan span;
    EventIndex last_draw = 0;
  };
  std::vector<Context> contexts;
  std::vector<Stall> stalls;
  std::uint32_t banks_used = 0;
};

// Rebuilds a run's contexts from the IDs on its draws, and adds to `checks`. No token reports a
// stall; one is inferred where the command processor fell silent before a roll while every bank was held.
// If a check fails, none is.
ContextHistory findContexts(const TracedRun& traced, const CommandLog& log, EventIndex first_event,
                            ContextChecks& checks);

}  // namespace rollscope::trace
