#include "core/analysis/compare/budget.h"

#include <fmt/format.h>

#include <algorithm>

namespace rollscope {
namespace {

void checkLimit(Count limit, std::uint64_t FrameSummary::*count, std::string_view noun, const Report& report,
                BudgetResult& result) {
  if (!limit) {
    return;
  }
  if (!report.counts.rolls) {
    result.undecided.push_back(fmt::format("its {}s are unknown; record with --virtual GPU to count them", noun));
    return;
  }
  const auto worst = std::max_element(report.frames.begin(), report.frames.end(),
                                      [&](const auto& a, const auto& b) { return a.*count < b.*count; });
  if (worst != report.frames.end() && (*worst).*count > *limit) {
    result.exceeded.push_back(fmt::format("frame {} has {}, over the budget of {}", worst->frame,
                                          countOf((*worst).*count, noun), formatCount(*limit)));
  }
}

}  // namespace

BudgetResult checkBudget(const Budget& budget, const Capture& capture, const Report& report) {
  BudgetResult result;
  checkLimit(budget.max_rolls, &FrameSummary::rolls, "roll", report, result);
  checkLimit(budget.max_redundant_rolls, &FrameSummary::redundant_rolls, "redundant roll", report, result);
  for (const Rule* const rule : budget.fail_on) {
    if (report.find(rule->id) != nullptr) {
      result.exceeded.push_back(fmt::format("it has the finding {}", rule->id));
    } else if (const RuleStatus& status = report.statusOf(*rule); status.coverage != Coverage::kChecked) {
      result.undecided.push_back(fmt::format("{} was not checked: {}", rule->id, status.reason));
    }
  }
  if (!capture.complete() && (budget.max_rolls || budget.max_redundant_rolls || !budget.fail_on.empty())) {
    result.undecided.emplace_back("the capture is incomplete");
  }
  return result;
}

}  // namespace rollscope
