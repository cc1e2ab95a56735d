#include "core/analysis/rolls/scheduler.h"

#include "core/analysis/rolls/reorder.h"
#include "core/analysis/waves/trace_facts.h"

namespace rollscope {

std::shared_ptr<const Schedule> Scheduler::next(const Capture& capture, const Block& block) {
  if (block.observed && scenario_ == Scenario::kRecorded && capture.trace &&
      !trace::verdictObstacle(*capture.trace).empty()) {
    auto doubted = std::make_shared<Schedule>(*block.observed);
    doubted->stalls_known = false;
    doubted->stalls = {};
    doubted->totals = {};
    return doubted;
  }
  if (block.observed) {
    return scenario_ == Scenario::kRecorded ? block.observed : nullptr;
  }
  if (!canModel(capture, block)) {
    return nullptr;
  }
  if (!model_) {
    model_.emplace(*capture.gpu, settings_, run_);
  }
  return std::make_shared<const Schedule>(model_->schedule(block, scenarioSteps(block, scenario_)));
}

std::vector<ModelStep> scenarioSteps(const Block& block, Scenario scenario) {
  switch (scenario) {
    case Scenario::kDropRedundant:
      return stepsWithoutRedundantRolls(block);
    case Scenario::kSortByState:
      return stepsSortedByState(block).steps;
    default:
      return recordedSteps(block);
  }
}

}  // namespace rollscope
