// Draws the conclusion from the changes that `compare` found.
#pragma once

#include "core/analysis/compare/diff.h"

namespace rollscope {

// Fills the outcome and all that follows it in a Diff.
void judgeDiff(const Report& before, const Report& after, double threshold, Diff& diff);

}  // namespace rollscope
