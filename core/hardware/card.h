// The figures of the very Radeon that a capture was recorded on.
#pragma once

#include <string>

#include "capture_format/rscap/card.proto.h"
#include "core/hardware/gpu.h"

namespace rollscope {

// The relative, with each believable figure that the card reports in place of its own. Like the listed GPUs it lasts
// as long as the program, and it is the relative itself if nothing differs.
const Gpu& gpuOfCard(const Gpu& relative, const card::Card& present);

// "3 shader engines, 12 render backends and 60 compute units at 2,475 MHz"
std::string describeFigures(const Gpu& gpu);

}  // namespace rollscope
