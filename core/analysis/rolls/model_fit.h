// Fits the stall model's retire latency and issue cost to measured draws.
#pragma once

#include <vector>

#include "core/hardware/calibration.h"

namespace rollscope {

// The closest fit, however poor, with each time's `modelled_cycles` filled in. The measured times must be above zero.
Calibration fitModel(const Gpu& gpu, std::vector<DrawTime> times);

// An error if the fit is too poor to use, or the times leave one of its figures open.
Status checkFit(const Gpu& gpu, const Calibration& fit);

}  // namespace rollscope
