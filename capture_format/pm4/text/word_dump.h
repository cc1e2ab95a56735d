// Reads the dumps that give a word a line, Mesa's and PAL's, as logs hold them: behind any prefix, among other
// output, or in part.
#pragma once

#include "capture_format/pm4/dump.h"
#include "capture_format/pm4/text/text_lines.h"

namespace rollscope::pm4 {

// Whether it has a banner of either driver, or a packet that is named as Mesa names them.
bool isWordDump(Bytes bytes);

// Whether it opens with packets that have neither. Other text can look like that, so ask this last.
bool isBareWordDump(Bytes bytes);

// Joins the graphics queue's blocks. Of a damaged block it keeps the packets before the damage.
ParsedPackets parseWordDump(TextLines lines);

}  // namespace rollscope::pm4
