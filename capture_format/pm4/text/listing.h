// Reads packets that were typed by hand.
#pragma once

#include <array>
#include <string>

#include "capture_format/pm4/dump.h"
#include "capture_format/pm4/event_type.h"
#include "capture_format/pm4/text/text_lines.h"

namespace rollscope::pm4 {

// The names that depend on the GPU's family.
struct ListingNames {
  FindRegister find_register;
  std::array<std::string, kEventTypeCount> events;
};

// Whether its first word, comments aside, is a packet's name.
bool isListing(Bytes bytes);

// Assembles a typed listing (docs/formats.md). It stops at the first line that it cannot read, with a note.
ParsedPackets parseListing(TextLines lines, const ListingNames& names);

}  // namespace rollscope::pm4
