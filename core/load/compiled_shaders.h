// Takes in what a driver said of its shaders, and works out from it how long draws keep the GPU shading.
#pragma once

#include "core/model/capture.h"

namespace rollscope {

// Any other extension, and one that cannot be read, is left out.
void takeCompiledShaders(const rscap::Extension& extension, Capture& capture);

// Fills the block's `shading_cycles`, by docs/frame.md. The capture must know the block's pipelines.
void addShadingCycles(const Capture& capture, Block& block);

}  // namespace rollscope
