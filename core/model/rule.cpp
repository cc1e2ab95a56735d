#include "core/model/rule.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rollscope {

std::string_view severityName(Severity severity) {
  constexpr std::string_view kNames[] = {"error", "warning", "info"};
  return kNames[static_cast<std::size_t>(severity)];
}

std::string_view coverageName(Coverage coverage) {
  constexpr std::string_view kNames[] = {"no", "partly", "yes"};
  return kNames[static_cast<std::size_t>(coverage)];
}

std::string Finding::subject() const { return fmt::format("{}", fmt::join(subjects, ", ")); }

}  // namespace rollscope
