#pragma once

#include <functional>

#include "capture_format/pm4/context_state.h"
#include "capture_format/pm4/text/text_lines.h"
#include "capture_format/support/result.h"

namespace rollscope::pm4 {

// Takes an upper-case name. The error says why there is no such context register.
using FindRegister = std::function<Result<RegisterId>(std::string_view name)>;

// Assembles a typed listing (docs/formats.md). It stops at the first line that it cannot read, with a note.
ParsedText parseListing(TextLines& lines, const FindRegister& find_register);

}  // namespace rollscope::pm4
