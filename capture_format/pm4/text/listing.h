// Reads packets that were typed by hand.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "capture_format/pm4/context_state.h"
#include "capture_format/pm4/event_type.h"
#include "capture_format/pm4/text/text_lines.h"
#include "capture_format/support/result.h"

namespace rollscope::pm4 {

// The names that depend on the GPU's family.
struct ListingNames {
  // Takes an upper-case name. The error says why there is no such context register.
  std::function<Result<RegisterId>(std::string_view name)> find_register;
  std::array<std::string, kEventTypeCount> events;
};

// Assembles a typed listing (docs/formats.md). It stops at the first line that it cannot read, with a note.
ParsedText parseListing(TextLines lines, const ListingNames& names);

}  // namespace rollscope::pm4
