#include "core/analysis/frame/costs.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace rollscope {

std::int64_t Cost::total() const { return std::accumulate(cycles.begin(), cycles.end(), std::int64_t{0}); }

Limit Cost::limit() const {
  return static_cast<Limit>(std::max_element(cycles.begin(), cycles.end()) - cycles.begin());
}

Cost& Cost::operator+=(const Cost& other) {
  std::transform(cycles.begin(), cycles.end(), other.cycles.begin(), cycles.begin(), std::plus());
  return *this;
}

std::string rankingObstacle(std::uint64_t draws, std::uint64_t with_known_work) {
  constexpr std::uint64_t kOneInHowMany = 10;
  if (draws > 0 && (draws - with_known_work) * kOneInHowMany <= draws) {
    return {};
  }
  return draws == 0 ? "none of the program's own were recorded"
                    : fmt::format("the work of {} of {} is unknown; `record --virtual GPU --measure-work` gives it",
                                  formatCount(draws - with_known_work), countOf(draws, "draw"));
}

std::vector<Cost> CostMeter::next(const Capture& capture, const Block& block) {
  if (!canModel(capture, block) || !block.parts || (block.parts->shading.empty() && block.rolls->cycles.empty())) {
    return {};
  }
  if (!model_) {
    model_.emplace(*capture.gpu, settings_, Run::kLight);
  }
  const Schedule schedule = model_->schedule(block, recordedSteps(block));
  std::vector<Cost> costs(block.size());
  for (std::size_t row = 0; row < block.size(); ++row) {
    if (block.events.kind[row] == EventKind::kBarrier) {
      after_barrier_ = true;
      continue;
    }
    const auto spend = [&](Limit limit, std::int64_t cycles) {
      costs[row].cycles[static_cast<std::size_t>(limit)] += cycles;
    };
    const Limit wait = after_barrier_                                         ? Limit::kBarriers
                       : schedule.stallOf(block.first_event + row) != nullptr ? Limit::kRolls
                                                                              : Limit::kIssue;
    spend(wait, std::exchange(frame_, block.frame) == block.frame ? schedule.start[row] - done_ : 0);
    spend(model_->workLimit(block, row), schedule.end[row] - schedule.start[row]);
    done_ = schedule.end[row];
    after_barrier_ = false;
  }
  return costs;
}

}  // namespace rollscope
