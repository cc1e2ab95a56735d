#include "core/analysis/frame/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/units.h"

namespace rollscope {
namespace {

template <typename Id>
void addIfNew(std::vector<Id>& ids, const Id& id) {
  constexpr std::size_t kMostNamed = 6;
  if (ids.size() < kMostNamed && std::find(ids.begin(), ids.end(), id) == ids.end()) {
    ids.push_back(id);
  }
}

}  // namespace

std::string AdvicePass::Sightings::where() const {
  constexpr std::ptrdiff_t kListed = 5;
  const auto end = passes.begin() + std::min(std::ssize(passes), kListed);
  return passes.empty()
             ? fmt::format("in frame {}", frame)
             : fmt::format("in pass{} {}{} of frame {}", passes.size() > 1 ? "es" : "",
                           fmt::join(passes.begin(), end, ", "), end != passes.end() ? " and others" : "", frame);
}

bool AdvicePass::canJudge(const Capture& /*capture*/, const Block& block) const {
  return block.passes.empty() || std::any_of(block.passes.begin(), block.passes.end(),
                                             [](const RenderPass& pass) { return !pass.targets.empty(); });
}

void AdvicePass::add(const Capture& capture, const Block& block) {
  if (open_.frame != block.frame) {
    if (open_.count > 0 && open_.count >= worst_.count) {
      worst_ = std::move(open_);
    }
    open_ = {.frame = block.frame};
  }
  if (block.parts && canJudge(capture, block)) {
    judged_ = true;
    settings_ = settings_.forGpu(*capture.gpu);
    look(capture, block);
  } else {
    skipped_ |= block.size() > 0 && !block.parts;
  }
}

void AdvicePass::see(const Block& block, std::size_t row, std::uint32_t sort, std::uint64_t pixels) {
  if (!block.counts(row)) {
    return;
  }
  ++open_.count;
  open_.sorts |= sort;
  open_.pixels += pixels;
  if (open_.events.size() < kMaxFindingEvents) {
    open_.events.push_back(block.first_event + row);
  }
  if (const RenderPass* const pass = block.passOf(row)) {
    addIfNew(open_.passes, pass->number);
  }
  if (const PipelineId pipeline = valueAt(block.events.pipeline, row); pipeline != 0) {
    addIfNew(open_.pipelines, pipeline);
  }
}

void AdvicePass::cite(const std::string& example, std::string_view remedy) {
  addIfNew(open_.examples, example);
  if (!remedy.empty()) {
    addIfNew(open_.remedies, std::string(remedy));
  }
}

void AdvicePass::finish(const Capture& capture, Report& report) const {
  if (!judged_) {
    return;
  }
  report.setCoverage(rule_, skipped_ ? Coverage::kPartly : Coverage::kChecked,
                     skipped_ ? "some events came without their packets" : "");
  if (const Sightings& seen = open_.count >= worst_.count ? open_ : worst_; seen.count >= fewest_) {
    Finding finding{.rule = &rule_, .events = seen.events};
    word(capture, seen, finding);
    report.findings.push_back(std::move(finding));
  }
}

std::string AdvicePass::charge(Finding& finding, const Capture& capture, std::uint64_t cycles) {
  finding.cost_ns = Clock{capture.gpu->clockHz()}.toNs(static_cast<std::int64_t>(cycles));
  return formatNs(*finding.cost_ns);
}

}  // namespace rollscope
