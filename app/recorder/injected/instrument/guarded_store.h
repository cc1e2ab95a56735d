// Makes a store conditional without splitting its block, by moving it into a function of its own.
#pragma once

#include "app/recorder/injected/instrument/rewriter.h"

namespace rollscope::spirv {

// The OpStore's pointer must be `indices` into the global `variable`.
void guardStore(Rewriter& shader, const Instruction& store, Id condition, Id variable, const WordList& indices);

}  // namespace rollscope::spirv
