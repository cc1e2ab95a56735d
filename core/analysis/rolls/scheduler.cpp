#include "core/analysis/rolls/scheduler.h"

#include "core/analysis/rolls/reorder.h"
#include "core/analysis/waves/trace_facts.h"

namespace rollscope {

namespace {

// The hardware's schedule, less the stalls that are in doubt or out of scope.
std::shared_ptr<const Schedule> observedSchedule(const Capture& capture, const Block& block) {
  const bool stalls_known = !capture.trace || trace::verdictObstacle(*capture.trace).empty();
  if (stalls_known && !block.narrowed) {
    return block.observed;
  }
  auto schedule = std::make_shared<Schedule>(*block.observed);
  schedule->stalls_known = stalls_known;
  schedule->totals = {};
  std::erase_if(schedule->stalls,
                [&](const Stall& stall) { return !stalls_known || !block.counts(stall.event - block.first_event); });
  for (const Stall& stall : schedule->stalls) {
    schedule->totals += {0, 1, stall.end - stall.start, stall.idle};
  }
  std::optional<timeline::TimeRange> span;
  for (std::size_t row = 0; stalls_known && row < block.size(); ++row) {
    if (block.counts(row) && block.isTimed(row)) {
      span = timeline::joined(span, {schedule->start[row], schedule->end[row]});
    }
  }
  schedule->totals.total_cycles = span ? span->length() : 0;
  return schedule;
}

}  // namespace

std::shared_ptr<const Schedule> Scheduler::next(const Capture& capture, const Block& block) {
  if (block.observed) {
    return scenario_ == Scenario::kRecorded ? observedSchedule(capture, block) : nullptr;
  }
  if (!canModel(capture, block)) {
    return nullptr;
  }
  if (!model_) {
    model_.emplace(*capture.gpu, settings_, run_).startAt(start_cycles_);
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
