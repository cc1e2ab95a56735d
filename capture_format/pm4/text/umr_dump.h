// Reads the rings and buffers that umr, AMD's register debugger, decodes.
#pragma once

#include <string>

#include "capture_format/pm4/dump.h"
#include "capture_format/pm4/text/text_lines.h"

namespace rollscope::pm4 {

bool isUmrDump(Bytes bytes);

// The graphics block that its registers are named after, such as "gfx1030"; empty if it names none.
std::string umrChip(Bytes bytes);

// umr leaves out the word that says which registers a packet sets, so they are found by their names.
ParsedPackets parseUmrDump(TextLines lines, const FindRegister& find_register);

}  // namespace rollscope::pm4
