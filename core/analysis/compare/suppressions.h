// Takes known findings out of a report, by rule and site.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "capture_format/support/result.h"
#include "core/model/report.h"

namespace rollscope {

struct Suppression {
  const Rule* rule = nullptr;
  std::string name;        // the end of a source file's path, or a finding's subject
  std::uint32_t line = 0;  // zero for any
};

// Each line is "RULE FILE:LINE", "RULE FILE" or "RULE PIPELINE". # starts a comment.
Result<std::vector<Suppression>> parseSuppressions(std::string_view text);

// A race goes if either of its sites is named, and a finding once all of its races or faults have gone. The
// report's section `suppressed` counts what went.
void suppress(const std::vector<Suppression>& suppressions, Report& report);

}  // namespace rollscope
