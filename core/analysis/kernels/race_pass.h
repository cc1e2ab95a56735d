#pragma once

#include <memory>

#include "core/model/report.h"

namespace rollscope::races {

// Finds `missing-barrier`, `possible-race` and `workgroup-race`, and adds the section `races`, which says
// what was checked and what was not.
std::unique_ptr<Pass> makeRacePass();

}  // namespace rollscope::races
