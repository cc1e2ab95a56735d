// Reads the binary command buffer dumps, with headers, of PAL, the base of AMD's own drivers.
#pragma once

#include "capture_format/pm4/dump.h"
#include "capture_format/support/bytes.h"

namespace rollscope::pm4 {

bool isPalDump(Bytes file);
ParsedPackets parsePalDump(Bytes file);

}  // namespace rollscope::pm4
