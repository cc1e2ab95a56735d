#include <fmt/format.h>

#include "core/analysis/frame/advice.h"
#include "core/hardware/api_calls.h"

namespace rollscope {
namespace {

constexpr Rule kDecompression{"decompression", "The driver decompresses a target", Severity::kInfo, kNeedsTargets};

class DecompressionRule : public AdvicePass {
 public:
  explicit DecompressionRule(const ModelSettings& model) : AdvicePass(kDecompression, model) {}

 private:
  enum Sort : std::uint32_t { kOfDepth = 1, kOfColour = 2 };

  // Eliminating a fast clear, or expanding FMASK, is the normal price of sampling a target on some GPUs.
  void look(const Capture& /*capture*/, const Block& block) override {
    for (const RenderPass& pass : block.passes) {
      const std::uint64_t pixels = pass.targets.empty() ? 0 : pass.targets.front().pixels();
      for (std::size_t row = pass.first_row; pixels > kSmallTargetPixels && row < pass.end_row; ++row) {
        if (const DrawKind kind = block.parts->draw_kind[row];
            kind == DrawKind::kDccDecompress || kind == DrawKind::kDepthDecompress) {
          see(block, row, kind == DrawKind::kDepthDecompress ? kOfDepth : kOfColour, pixels);
        }
      }
    }
  }

  void word(const Capture& capture, const Sightings& seen, Finding& finding) const override {
    finding.message = fmt::format(
        "The driver makes {} {} to decompress {}{}. That covers {} pixels, which take {} at the GPU's pixel rate, and "
        "the barriers around each.",
        countOf(seen.count, "draw"), seen.where(),
        seen.sorts == kOfDepth    ? "depth"
        : seen.sorts == kOfColour ? "colour"
                                  : "depth and colour",
        (seen.sorts & kOfColour) != 0 ? ", if needed" : "", formatCount(seen.pixels),
        charge(finding, capture, seen.pixels / capture.gpu->pixelsPerCycle()));
    finding.remedy = ApiAdvice{.vulkan =
                                   "Keep a target out of the GENERAL and feedback-loop layouts: sample it in a "
                                   "read-only one, and copy it in TRANSFER_SRC_OPTIMAL. Leave depth that nothing reads "
                                   "in its attachment layout.",
                               .direct3d =
                                   "Do not sample a texture while it is bound as a target, and let only those that "
                                   "need it be unordered-access or shader resources.",
                               .opengl = "Do not sample a texture while it is attached to the framebuffer.",
                               .webgpu = "Give STORAGE_BINDING and TEXTURE_BINDING only to the targets that need them."}
                         .in(capture.info.api);
  }
};

}  // namespace

std::unique_ptr<Pass> makeDecompressionRule(const ModelSettings& settings) {
  return std::make_unique<DecompressionRule>(settings);
}

}  // namespace rollscope
