// Reports and comparisons as one line of JSON each, with the keys of docs/command-line.md.
#pragma once

#include <string>

#include "core/analysis/compare/diff.h"
#include "core/model/report.h"

namespace rollscope {

std::string reportJson(const Capture& capture, const Report& report);
std::string diffJson(const Diff& diff);

// In quotes, and safe for a terminal.
std::string jsonString(std::string_view text);

}  // namespace rollscope
