#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/frame/advice.h"
#include "core/hardware/api_calls.h"

namespace rollscope {
namespace {

constexpr Rule kSplitPasses{"split-passes", "Passes end and begin again on the same targets", Severity::kWarning,
                            kNeedsTargets};

// A few are natural, as between a scene and its overlay.
constexpr std::uint64_t kFewestSplits = 5;

class SplitPassesRule : public AdvicePass {
 public:
  explicit SplitPassesRule(const ModelSettings& model) : AdvicePass(kSplitPasses, model, kFewestSplits) {}

 private:
  void look(const Capture& /*capture*/, const Block& block) override {
    // Each command buffer has to bind its targets, which is the price of recording on several threads.
    std::vector<std::uint32_t> seams;
    for (const rscap::Range& range : block.ranges) {
      if (range.kind == rscap::RangeKind::kCommandBuffer) {
        seams.insert(seams.end(), {range.first_command, range.end_command});
      }
    }
    std::sort(seams.begin(), seams.end());
    for (const RenderPass& pass : block.passes) {
      for (const std::uint32_t row : pass.restarts) {
        if (!std::binary_search(seams.begin(), seams.end(), row)) {
          see(block, row);
        }
      }
    }
  }

  void word(const Capture& capture, const Sightings& seen, Finding& finding) const override {
    finding.message = fmt::format(
        "The same targets are bound again {} {}, with no barrier, clear or dispatch between. Each time rolls the "
        "context.",
        countOf(seen.count, "time"), seen.where());
    finding.remedy =
        ApiAdvice{.vulkan = "Merge the passes: begin rendering once, make all the draws, and end it after the last.",
                  .direct3d = "Set the render targets once, and move updates, copies and queries ahead of the draws.",
                  .opengl = "Keep the framebuffer bound, and move uploads and copies ahead of the draws.",
                  .webgpu = "Merge the passes: call beginRenderPass once, and make all the draws in it."}
            .in(capture.info.api);
  }
};

}  // namespace

std::unique_ptr<Pass> makeSplitPassesRule(const ModelSettings& settings) {
  return std::make_unique<SplitPassesRule>(settings);
}

}  // namespace rollscope
