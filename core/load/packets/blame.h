// Narrows what a roll is blamed on to what the program did.
#pragma once

#include "core/model/capture.h"

namespace rollscope {

// A register holds several states, and a driver writes more registers than it must. Where the calls before a draw are
// known, a state that kept its value counts as written only if the program set it, or if nothing else explains the
// roll.
void narrowBlameToCalls(const Names& names, Block& block);

}  // namespace rollscope
