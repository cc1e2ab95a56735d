#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/frame/advice.h"
#include "core/hardware/api_calls.h"

namespace rollscope {
namespace {

constexpr Rule kLateDepth{"late-depth-test", "Depth is tested after shading", Severity::kInfo, kNeedsTargets};

class LateDepthRule : public AdvicePass {
 public:
  explicit LateDepthRule(const ModelSettings& model) : AdvicePass(kLateDepth, model) {}

 private:
  static std::uint32_t bitOf(DrawKind kind) { return 1U << static_cast<int>(kind); }

  // Discarding is too common to warn of, and keeps the early test for fragments that fail it.
  void look(const Capture& /*capture*/, const Block& block) override {
    const std::vector<DrawKind>& kinds = block.parts->draw_kind;
    tests_early_ = tests_early_ || std::find(kinds.begin(), kinds.end(), DrawKind::kEarlyDepth) != kinds.end();
    for (const RenderPass& pass : block.passes) {
      const bool has_depth = !pass.targets.empty() && pass.targets.back().isDepth();
      for (std::size_t row = pass.first_row; has_depth && row < pass.end_row; ++row) {
        if (const DrawKind kind = kinds[row];
            kind >= DrawKind::kExportsDepth && !isDrivers(kind) && (kind != DrawKind::kLateOtherwise || tests_early_)) {
          see(block, row, bitOf(kind));
        }
      }
    }
  }

  void word(const Capture& capture, const Sightings& seen, Finding& finding) const override {
    struct Reason {
      DrawKind kind;
      const char* evidence;
      ApiAdvice remedy;
    };
    constexpr Reason kReasons[] = {
        {DrawKind::kLateForStores,
         "The fragment shader writes to a buffer or an image.",
         {.vulkan = "If hidden fragments need not write, declare layout(early_fragment_tests), or [earlydepthstencil] "
                    "in HLSL.",
          .direct3d = "If hidden pixels need not write, declare [earlydepthstencil].",
          .webgpu = "If hidden fragments need not write, do the writing in a later pass."}},
        {DrawKind::kExportsDepth,
         "The fragment shader writes depth.",
         {.vulkan =
              "Do not write gl_FragDepth, or bound it with layout(depth_greater) or layout(depth_less), which Mesa 22 "
              "ignores.",
          .direct3d =
              "Do not write SV_Depth, or bound it as SV_DepthGreaterEqual or SV_DepthLessEqual, which Mesa 22 ignores.",
          .webgpu = "Do not write @builtin(frag_depth)."}},
        {DrawKind::kLateOtherwise,
         "The driver forces it, as it does when the depth attachment is also sampled.",
         {.vulkan = "Sample depth in a read-only layout.",
          .direct3d = "Bind depth through a read-only view while it is sampled.",
          .opengl = "Sample a copy of the depth.",
          .webgpu = "Set depthReadOnly while depth is sampled."}}};
    finding.message = fmt::format("Hidden fragments are shaded before they are rejected, in {} {}.",
                                  countOf(seen.count, "draw"), seen.where());
    for (const Reason& reason : kReasons) {
      if ((seen.sorts & bitOf(reason.kind)) != 0) {
        finding.message.append(" ").append(reason.evidence);
        finding.remedy.append(finding.remedy.empty() ? "" : " ").append(reason.remedy.in(capture.info.api));
      }
    }
    for (const PipelineId pipeline : seen.pipelines) {
      finding.subjects.push_back(capture.names.pipelineName(pipeline));
    }
  }

  // Some draw does. In Mesa 22 zink declares a feedback loop in every pipeline, which no program can mend.
  bool tests_early_ = false;
};

}  // namespace

std::unique_ptr<Pass> makeLateDepthRule(const ModelSettings& settings) {
  return std::make_unique<LateDepthRule>(settings);
}

}  // namespace rollscope
