#include "core/model/report.h"

#include <algorithm>

namespace rollscope {

std::string_view verdictName(Verdict verdict) {
  constexpr std::string_view kNames[] = {"ok", "at_risk", "starved"};
  return kNames[static_cast<std::size_t>(verdict)];
}

const Finding* Report::find(std::string_view id) const {
  const auto found =
      std::find_if(findings.begin(), findings.end(), [&](const Finding& finding) { return finding.id == id; });
  return found == findings.end() ? nullptr : &*found;
}

}  // namespace rollscope
