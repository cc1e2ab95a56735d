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

std::string SourceSite::place() const {
  return line != 0 ? fmt::format("{}:{}", file, line) : fmt::format("SPIR-V word {} ({})", word, instruction);
}

std::string SourceSite::deed() const {
  return (access == "atomic" ? "atomic access" : access) + (variable.empty() ? "" : " of `" + variable + '`') +
         (workgroup && invocation ? fmt::format(" by invocation {} of workgroup {}", *invocation, *workgroup) : "");
}

std::string Finding::subject() const { return fmt::format("{}", fmt::join(subjects, ", ")); }

}  // namespace rollscope
