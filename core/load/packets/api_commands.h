// Gives a block what the layer recorded: its API commands, and its side tables.
#pragma once

#include "core/model/block.h"

namespace rollscope {

// Fills a block whose events are the batch's API commands themselves.
void takeCommands(rscap::Batch batch, Block& block);

// Gives events that were decoded from the batch's packets what its API commands know about them.
// An event outside every command is the driver's own.
void attachCommands(rscap::Batch batch, Block& block);

}  // namespace rollscope
