#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/frame/advice.h"
#include "core/hardware/api_calls.h"

namespace rollscope {
namespace {

constexpr Rule kSlowClear{"slow-clear", "A compressed target is cleared pixel by pixel", Severity::kInfo,
                          kNeedsTargets};

class SlowClearRule : public AdvicePass {
 public:
  explicit SlowClearRule(const ModelSettings& model) : AdvicePass(kSlowClear, model) {}

 private:
  // Whether a fast clear could have served for whichever of them the rectangle wrote. Stencil is often cleared alone.
  static bool couldClearFast(const std::vector<Target>& targets, bool of_depth, std::uint64_t area) {
    const auto is_meant = [&](const Target& target) { return target.isDepth() == of_depth; };
    return std::any_of(targets.begin(), targets.end(), is_meant) &&
           std::all_of(targets.begin(), targets.end(), [&](const Target& target) {
             return !is_meant(target) || ((target.compression.value_or(0) & (kDcc | kHtile)) != 0 && !target.stencil &&
                                          !target.has_mips_or_layers && target.pixels() == area);
           });
  }

  void look(const Capture& /*capture*/, const Block& block) override {
    for (const RenderPass& pass : block.passes) {
      for (std::size_t row = pass.first_row; row < pass.end_row; ++row) {
        const DrawKind kind = block.parts->draw_kind[row];
        if (kind != DrawKind::kColourRectangle && kind != DrawKind::kDepthRectangle) {
          continue;
        }
        // A copy or a blit has texture coordinates.
        const std::vector<BoundShader>& shaders = block.parts->shadersOf(row);
        const std::uint32_t area = block.rolls->area[row];
        if (!shaders.empty() && shaders.back().inputs == 0 && area > kSmallTargetPixels &&
            couldClearFast(pass.targets, kind == DrawKind::kDepthRectangle, area)) {
          see(block, row, 0, area);
        }
      }
    }
  }

  void word(const Capture& capture, const Sightings& seen, Finding& finding) const override {
    finding.message = fmt::format(
        "The driver makes {} {} to clear a whole compressed target, where a fast clear would write only its metadata. "
        "Their {} pixels take {} at the GPU's pixel rate.",
        countOf(seen.count, "draw"), seen.where(), formatCount(seen.pixels),
        charge(finding, capture, seen.pixels / capture.gpu->pixelsPerCycle()));
    finding.remedy =
        ApiAdvice{.vulkan =
                      "Clear with the attachment's load operation, in an attachment layout and not GENERAL, and to 0 "
                      "or 1 in each channel.",
                  .direct3d = "Clear the whole target before the first draw to it, and to 0 or 1 in each channel.",
                  .opengl = "Call glClear before the first draw, with no scissor or mask.",
                  .webgpu = "Clear with loadOp, to 0 or 1 in each channel."}
            .in(capture.info.api);
  }
};

}  // namespace

std::unique_ptr<Pass> makeSlowClearRule(const ModelSettings& settings) {
  return std::make_unique<SlowClearRule>(settings);
}

}  // namespace rollscope
