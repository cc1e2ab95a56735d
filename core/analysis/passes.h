// Every pass, each in the file of its name. analyzer.cpp gives their order.
#pragma once

#include <memory>

#include "core/analysis/rolls/stall_model.h"

namespace rollscope {

using MakePass = std::unique_ptr<Pass>(const ModelSettings& settings);

MakePass makeDamagePass;
MakePass makeCountPass;
MakePass makeCausePass;
MakePass makeStarvationPass;
MakePass makeWhatIfPass;
MakePass makeRedundancyPass;
MakePass makeTracePass;
MakePass makeCheckPass;
MakePass makeDispatchPass;
MakePass makeTimingPass;
MakePass makeRacePass;
MakePass makeFramePass;
MakePass makeShaderPass;
MakePass makeSplitPassesRule;
MakePass makeBroadBarrierRule;
MakePass makeDecompressionRule;
MakePass makeSlowClearRule;
MakePass makeLostCompressionRule;
MakePass makeLateDepthRule;
MakePass makeTinyDrawsRule;
MakePass makeSpillsRule;
MakePass makeOccupancyRule;
MakePass makeWastedLanesRule;

}  // namespace rollscope
