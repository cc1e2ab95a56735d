#pragma once

#include "capture_format/pm4/text/text_lines.h"

// The packet dumps of RADV_DEBUG=dumpibs, AMD_DEBUG=ib and RADV_DEBUG=hang.
namespace rollscope::pm4 {

bool isMesaDump(TextLines& lines);

// Whether this is Mesa's context-roll log, which lists no packets.
bool isMesaRollLog(TextLines& lines);

// Joins the graphics queue's blocks. Of a damaged block it keeps the packets before the damage.
ParsedText parseMesaDump(TextLines& lines);

}  // namespace rollscope::pm4
