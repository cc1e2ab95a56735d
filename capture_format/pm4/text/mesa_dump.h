// Reads the packets that Mesa prints for debugging.
#pragma once

#include "capture_format/pm4/text/text_lines.h"

// The packet dumps of RADV_DEBUG=dumpibs, AMD_DEBUG=ib and RADV_DEBUG=hang.
namespace rollscope::pm4 {

bool isMesaDump(Bytes bytes);

// Whether this is Mesa's context-roll log, which lists no packets.
bool isMesaRollLog(Bytes bytes);

// Joins the graphics queue's blocks. Of a damaged block it keeps the packets before the damage.
ParsedText parseMesaDump(TextLines lines);

}  // namespace rollscope::pm4
