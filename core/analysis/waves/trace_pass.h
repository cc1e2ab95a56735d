#pragma once

#include <memory>

#include "core/model/report.h"

namespace rollscope::trace {

// Adds a thread trace's figures to the report. It takes back a verdict that the trace cannot support, so
// it must follow the pass that gives one.
std::unique_ptr<Pass> makeTracePass();

}  // namespace rollscope::trace
