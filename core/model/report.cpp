#include "core/model/report.h"

#include <algorithm>

namespace rollscope {

std::string_view verdictName(Verdict verdict) {
  constexpr std::string_view kNames[] = {"ok", "at_risk", "starved"};
  return kNames[static_cast<std::size_t>(verdict)];
}

const RuleStatus& Report::statusOf(const Rule& rule) const {
  static const RuleStatus unknown;
  const auto found =
      std::find_if(rules.begin(), rules.end(), [&](const RuleStatus& status) { return status.rule == &rule; });
  return found == rules.end() ? unknown : *found;
}

void Report::setCoverage(const Rule& rule, Coverage coverage, std::string reason) {
  const auto found =
      std::find_if(rules.begin(), rules.end(), [&](const RuleStatus& status) { return status.rule == &rule; });
  (found == rules.end() ? rules.emplace_back() : *found) = {&rule, coverage, std::move(reason)};
}

std::vector<std::pair<const char*, const WhatIf*>> Report::whatIfs() const {
  if (!drop_redundant || !sort_by_state || counts.rolls == 0U) {
    return {};
  }
  return {{"Drop redundant writes", &*drop_redundant}, {"Sort draws by state", &*sort_by_state}};
}

std::optional<double> Report::drawsPerContext() const {
  return counts.rolls
             ? std::optional(static_cast<double>(counts.draws.value_or(0)) / static_cast<double>(*counts.rolls + 1))
             : std::nullopt;
}

const Finding* Report::find(std::string_view id) const {
  const auto found =
      std::find_if(findings.begin(), findings.end(), [&](const Finding& finding) { return finding.rule->id == id; });
  return found == findings.end() ? nullptr : &*found;
}

}  // namespace rollscope
