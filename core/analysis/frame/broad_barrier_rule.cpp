#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/analysis/frame/advice.h"
#include "core/analysis/frame/vulkan_words.h"
#include "core/hardware/api_calls.h"

namespace rollscope {
namespace {

constexpr Rule kBroadBarrier{"broad-barrier", "Barriers flush more than was written", Severity::kWarning,
                             "a Vulkan program's calls beside its packets, which `record --virtual GPU` gives"};

// Drivers flush colour and depth for their own work, and for transfers, which may be draws. So only a barrier of the
// program's that stands alone between two of its dispatches is judged.
class BroadBarrierRule : public AdvicePass {
 public:
  explicit BroadBarrierRule(const ModelSettings& model) : AdvicePass(kBroadBarrier, model) {}

 private:
  bool canJudge(const Capture& /*capture*/, const Block& block) const override {
    return !block.submits.empty() && !block.events.pipeline.empty();
  }

  void look(const Capture& capture, const Block& block) override {
    std::vector<std::uint32_t> edges;  // of command buffers, transfers and render passes
    for (const rscap::Range& range : block.ranges) {
      edges.insert(edges.end(), {range.first_command, range.end_command});
    }
    std::sort(edges.begin(), edges.end());
    const auto is_own_dispatch = [&](std::size_t row) {
      return row < block.size() && block.events.kind[row] == EventKind::kDispatch && block.events.pipeline[row] != 0;
    };
    const auto kinds = block.events.kind.begin();
    std::uint32_t done = 0;
    for (const Barrier& barrier : block.parts->barriers) {
      drew_ = drew_ || std::count(kinds + done, kinds + barrier.row, EventKind::kDraw) > 0;
      done = barrier.row;
      if ((barrier.actions & kFlushCb) == 0) {
        continue;
      }
      const std::uint32_t gap = done > 0 && kinds[done - 1] == EventKind::kBarrier ? done - 1 : done;
      const auto edge = std::lower_bound(edges.begin(), edges.end(), gap);
      if (!drew_ && barrier.calls > 0 && gap > 0 && is_own_dispatch(gap - 1) && is_own_dispatch(done) &&
          (edge == edges.end() || *edge > done)) {
        see(block, gap);
        if (barrier.dependencies && block.counts(gap)) {
          cite(fmt::format("{} on {}, from {}", capture.names.text(barrier.call), barrierResources(barrier),
                           barrierSource(barrier)));
        }
      }
      drew_ = false;
    }
    drew_ = drew_ || std::count(kinds + done, block.events.kind.end(), EventKind::kDraw) > 0;
  }

  void word(const Capture& capture, const Sightings& seen, Finding& finding) const override {
    finding.message = fmt::format(
        "Between dispatches {}, {} the colour caches and drain{} the whole pipeline, though nothing was drawn since "
        "the last such flush. By the model the drains take {}.",
        seen.where(), countOf(seen.count, "barrier flushes", "barriers flush"), seen.count == 1 ? "s" : "",
        charge(finding, capture, seen.count * settings().retire_latency_cycles));
    if (!seen.examples.empty()) {
      finding.message +=
          fmt::format(" {} called {}.", capture.info.translator.empty() ? "The program" : capture.info.translator,
                      fmt::join(seen.examples, "; and "));
    }
    constexpr std::string_view kNotOwn =
        "The program's API has no barriers, so these are added where a dispatch uses what the one before wrote. Put "
        "independent dispatches next to one another.";
    finding.remedy =
        ApiAdvice{
            .vulkan =
                "Name only what the dispatch before it did: the COMPUTE_SHADER stage and SHADER_WRITE as the source, "
                "in place of ALL_COMMANDS, MEMORY_WRITE or TRANSFER_WRITE.",
            .direct3d = kNotOwn,
            .direct3d12 =
                "Give ResourceBarrier a UAV barrier on the one resource, in place of a transition through COMMON or a "
                "copy state.",
            .opengl = "Give glMemoryBarrier only the bits for how the next dispatch reads.",
            .webgpu = kNotOwn}
            .in(capture.info.api);
  }

  bool drew_ = false;  // since colour was last flushed
};

}  // namespace

std::unique_ptr<Pass> makeBroadBarrierRule(const ModelSettings& settings) {
  return std::make_unique<BroadBarrierRule>(settings);
}

}  // namespace rollscope
