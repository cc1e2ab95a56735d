#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/frame/advice.h"

namespace rollscope {
namespace {

constexpr Rule kTinyDraws{"tiny-draws", "Many tiny draws could be one", Severity::kInfo, kNeedsTargets};

class TinyDrawsRule : public AdvicePass {
 public:
  // As with rolls, the time at stake must be worth acting on.
  explicit TinyDrawsRule(const ModelSettings& model)
      : AdvicePass(kTinyDraws, model,
                   std::max<std::int64_t>(model.hurt_cycles / std::max<std::int64_t>(model.issue_cycles, 1), 1)) {}

 private:
  static constexpr std::uint64_t kMostVertices = 12;

  void look(const Capture& capture, const Block& block) override {
    const rscap::Commands& events = block.events;
    const auto most_fragments = static_cast<std::uint64_t>(settings().issue_cycles) * capture.gpu->pixelsPerCycle();
    for (std::size_t row = 1; row < block.size(); ++row) {
      if (!block.has(row, kRolled | kStartsPass | rscap::kSizeUnknown) && block.isDraw(row) &&
          std::uint64_t{events.size_x[row]} * events.size_y[row] <= kMostVertices && !block.isDriversDraw(row) &&
          block.parts->shader_set[row] == block.parts->shader_set[row - 1] &&
          valueAt(events.fragments, row) <= most_fragments) {
        see(block, row);
      }
    }
  }

  void word(const Capture& capture, const Sightings& seen, Finding& finding) const override {
    finding.message = fmt::format(
        "There are {} of at most {} vertices {}, with the shaders and state of the draw before. By the model the "
        "command "
        "processor spends {} on them.",
        countOf(seen.count, "draw"), kMostVertices, seen.where(),
        charge(finding, capture, seen.count * settings().issue_cycles));
    finding.remedy = "Draw them as instances of one draw, or gather their vertices in one buffer.";
  }
};

}  // namespace

std::unique_ptr<Pass> makeTinyDrawsRule(const ModelSettings& settings) {
  return std::make_unique<TinyDrawsRule>(settings);
}

}  // namespace rollscope
