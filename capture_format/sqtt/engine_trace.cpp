#include "capture_format/sqtt/engine_trace.h"

namespace rollscope::sqtt {
namespace {

// In the hardware's order: PS, VS, GS, ES, HS, LS, CS, then PS from further packers.
constexpr auto kStageOfCode =
    std::to_array({Stage::kPixel, Stage::kVertex, Stage::kGeometry, Stage::kVertex, Stage::kHull, Stage::kVertex,
                   Stage::kCompute, Stage::kPixel, Stage::kPixel, Stage::kPixel});

Origin computeOrigin(unsigned pipe) {
  return {.stage = Stage::kAsyncCompute, .queue = static_cast<std::uint8_t>(kFirstComputeQueue + (pipe & 3))};
}

}  // namespace

// No source gives the numbering of the graphics stages on gfx9 or gfx12.
Origin originOf(Generation generation, std::uint8_t source) {
  const auto code = static_cast<std::uint8_t>(source & 15);
  if (generation == Generation::kGfx9) {
    return (source & 16) == 0 ? computeOrigin(source) : Origin{.stage_code = code};
  }
  if (generation == Generation::kGfx12) {
    return (source & 4) != 0 ? computeOrigin(source) : Origin{.stage_code = code};
  }
  if ((source & 32) != 0) {
    return computeOrigin(source >> 3);
  }
  return {.stage = code < kStageOfCode.size() ? kStageOfCode[code] : Stage::kOtherGraphics, .stage_code = code};
}

std::string_view generationName(Generation generation) {
  constexpr auto kNames = std::to_array<std::string_view>({"unknown", "gfx9", "gfx10", "gfx11", "gfx12", "gfx8"});
  return kNames[static_cast<std::size_t>(generation)];
}

std::string_view stageName(Stage stage) {
  constexpr std::array<std::string_view, kStageCount> kNames = {"Pixel",         "Vertex",  "Geometry",     "Hull",
                                                                "Unknown stage", "Compute", "Async compute"};
  return kNames[static_cast<std::size_t>(stage)];
}

std::string_view categoryName(Category category) {
  constexpr std::array<std::string_view, kCategoryCount> kNames = {
      "SALU", "SMEM", "VALU", "VMEM", "FLAT", "LDS", "BVH", "IMMED", "JUMP", "NEXT", "MESSAGE", "CONTEXT"};
  return kNames[static_cast<std::size_t>(category)];
}

}  // namespace rollscope::sqtt
