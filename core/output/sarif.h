// Writes findings as SARIF 2.1.0, which code hosts show on a pull request.
#pragma once

#include <string>
#include <string_view>

#include "core/model/report.h"

namespace rollscope {

// A result for each race or fault, at its source lines. Any other finding lies at the capture's file.
std::string sarifLog(const Capture& capture, const Report& report, std::string_view version);

}  // namespace rollscope
