#pragma once

#include <memory>

#include "core/analysis/rolls/stall_model.h"

// The passes about context rolls, each in the file of its name.
namespace rollscope {

std::unique_ptr<Pass> makeCountPass();
std::unique_ptr<Pass> makeStarvationPass(const ModelSettings& settings);
std::unique_ptr<Pass> makeCausePass(const ModelSettings& settings);
std::unique_ptr<Pass> makeWhatIfPass(const ModelSettings& settings);
std::unique_ptr<Pass> makeRedundancyPass();

}  // namespace rollscope
