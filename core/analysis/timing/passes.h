#pragma once

#include <memory>

#include "core/model/report.h"

namespace rollscope::compute {

// `wrong-result` and the section "checks", from the checks that the program attached.
std::unique_ptr<Pass> makeCheckPass();

// `submit-per-dispatch` and `tiny-dispatches`.
std::unique_ptr<Pass> makeDispatchPass();

// The section "timing": measured GPU time, and the pipelines that took it.
std::unique_ptr<Pass> makeTimingPass();

}  // namespace rollscope::compute
