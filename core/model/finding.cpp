#include "core/model/finding.h"

namespace rollscope {

std::string_view severityName(Severity severity) {
  constexpr std::string_view kNames[] = {"error", "warning", "info"};
  return kNames[static_cast<std::size_t>(severity)];
}

const std::vector<std::string_view>& findingIds() {
  static const std::vector<std::string_view> ids = {
      "context-starvation", "starvation-risk", "redundant-rolls", "submit-per-dispatch", "tiny-dispatches",
      "wrong-result",       "missing-barrier", "possible-race",   "workgroup-race",      "damaged-capture"};
  return ids;
}

}  // namespace rollscope
