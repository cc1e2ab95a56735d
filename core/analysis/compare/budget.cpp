#include "core/analysis/compare/budget.h"

#include <fmt/format.h>

#include <algorithm>

namespace rollscope {
namespace {

constexpr std::string_view kAllowHint = "; --allow-unchecked accepts that";

void checkLimit(const Budget& budget, Count limit, std::uint64_t FrameSummary::*count, std::string_view noun,
                const Report& report, BudgetResult& result) {
  if (!limit) {
    return;
  }
  if (!report.counts.rolls) {
    result.undecided.push_back(fmt::format("its {}s are unknown; record with --virtual GPU to count them", noun));
    return;
  }
  if (report.draws_without_state > 0 && !budget.allow_unchecked) {
    result.undecided.push_back(
        fmt::format("the {}s of {} are unknown{}", noun, countOf(report.draws_without_state, "draw"), kAllowHint));
  }
  const auto worst = std::max_element(report.frames.begin(), report.frames.end(),
                                      [&](const auto& a, const auto& b) { return a.*count < b.*count; });
  if (worst != report.frames.end() && (*worst).*count > *limit) {
    result.exceeded.push_back(fmt::format("frame {} has {}, over the budget of {}", worst->frame,
                                          countOf((*worst).*count, noun), formatCount(*limit)));
  }
}

void checkVgprs(const Budget& budget, const Report& report, BudgetResult& result) {
  if (!budget.max_vgprs) {
    return;
  }
  bool any_known = false;
  for (const ShaderUse& shader : report.shaders) {
    any_known |= shader.vgprs().has_value();
    if (shader.vgprs() > budget.max_vgprs) {
      result.exceeded.push_back(fmt::format("the {} stage of '{}' has {} VGPRs, over the budget of {}",
                                            shaderStageName(shader.stage), shader.pipeline, *shader.vgprs(),
                                            *budget.max_vgprs));
    }
  }
  if (!any_known) {
    result.undecided.emplace_back("its shaders' registers are unknown; record with --virtual GPU to get them");
  } else if (report.events_without_shaders > 0 && !budget.allow_unchecked) {
    result.undecided.push_back(
        fmt::format("the registers of {} are unknown{}",
                    countOf(report.events_without_shaders, "draw or dispatch", "draws or dispatches"), kAllowHint));
  }
}

}  // namespace

BudgetResult checkBudget(const Budget& budget, const Report& report) {
  BudgetResult result;
  checkLimit(budget, budget.max_rolls, &FrameSummary::rolls, "roll", report, result);
  checkLimit(budget, budget.max_redundant_rolls, &FrameSummary::redundant_rolls, "redundant roll", report, result);
  checkVgprs(budget, report, result);
  for (const Rule* const rule : budget.fail_on) {
    const auto found = std::find_if(report.findings.begin(), report.findings.end(),
                                    [&](const Finding& finding) { return finding.rule->covers(*rule); });
    const RuleStatus& status = report.statusOf(*rule);
    if (found != report.findings.end()) {
      result.exceeded.push_back(
          fmt::format("it has the finding {}{}", found->rule->id,
                      found->rule == rule ? "" : ", which is graver than " + std::string(rule->id)));
    } else if (status.coverage == Coverage::kUnchecked) {
      result.undecided.push_back(fmt::format("{} was not checked: {}", rule->id, status.reason));
    } else if (status.coverage == Coverage::kPartly && !budget.allow_unchecked) {
      result.undecided.push_back(fmt::format("{} was only partly checked: {}{}", rule->id, status.reason, kAllowHint));
    }
  }
  if (!report.complete &&
      (budget.max_rolls || budget.max_redundant_rolls || budget.max_vgprs || !budget.fail_on.empty())) {
    result.undecided.emplace_back("the capture is incomplete");
  }
  return result;
}

}  // namespace rollscope
