#include "core/analysis/frame/pass_summaries.h"

#include <algorithm>
#include <numeric>

#include "core/analysis/scope.h"

namespace rollscope {
namespace {

// Runs the whole block, and gives what each of its passes adds. No scenario moves a draw out of its pass.
std::vector<RunTotals> totalsByPass(StallModel& model, const Block& block, std::span<const ModelStep> steps) {
  std::vector<RunTotals> totals;
  std::size_t done = 0;
  for (const RenderPass& pass : block.passes) {
    if (done < pass.first_row) {
      model.totals(block, steps.subspan(done, pass.first_row - done));
    }
    totals.push_back(model.totals(block, steps.subspan(pass.first_row, pass.end_row - pass.first_row)));
    done = pass.end_row;
  }
  model.totals(block, steps.subspan(done));
  return totals;
}

}  // namespace

std::uint64_t PassSummary::driverDraws() const {
  return std::accumulate(kinds.begin() + static_cast<int>(DrawKind::kColourRectangle), kinds.end(), std::uint64_t{0});
}

void PassSummarizer::count(const Capture& capture, const Block& block, const RenderPass& pass, PassSummary& summary) {
  summary.picture = pass.picture ? pass.picture : summary.picture;
  summary.last_event = block.first_event + pass.end_row - 1;
  for (std::size_t row = pass.first_row; row < pass.end_row; ++row) {
    if (!block.isDraw(row) || !block.counts(row)) {
      continue;
    }
    ++summary.draws;
    summary.unsized_draws += block.has(row, rscap::kSizeUnknown) ? 1 : 0;
    if (block.parts) {
      ++summary.kinds[static_cast<std::size_t>(block.parts->draw_kind[row])];
      summary.rolls += block.has(row, kRolled) ? 1 : 0;
      summary.redundant += block.has(row, kRedundant) ? 1 : 0;
      summary.known_draws += isWorkKnown(block, row) && !block.isDriversDraw(row) ? 1 : 0;
    }
    if (with_remedies_ && block.rolls && block.has(row, kRolled)) {
      blame_.share(block.rolls->setOf(row).blamedStates(), 1);
    }
    if (!block.events.label.empty() && summary.label != block.events.label[row] && !block.isDriversDraw(row)) {
      const LabelId label = block.events.label[row];
      summary.label = capture.names.commonLabel(summary.label.value_or(label), label);
    }
    if (const auto times = block.isTimed(row) ? std::optional(eventTimes(block, nullptr, row)) : std::nullopt) {
      summary.measured_ns = timeline::joined(summary.measured_ns, {times->start->count, times->end->count});
    }
  }
  summary.states = with_remedies_ ? blame_.heaviestIn(capture.info.api) : 0;
}

void PassSummarizer::add(const Capture& capture, const Block& block) {
  std::vector<std::vector<RunTotals>> totals;
  std::vector<ModelStep> steps;
  for (std::size_t run = 0; canModel(capture, block) && run < (with_remedies_ ? 4U : 2U); ++run) {
    if (run == models_.size()) {
      models_.emplace_back(*capture.gpu, settings_, run == 1 ? Run::kHeavy : Run::kLight);
    }
    if (run != 1) {
      steps = scenarioSteps(block, run == 0   ? Scenario::kRecorded
                                   : run == 2 ? Scenario::kDropRedundant
                                              : Scenario::kSortByState);
    }
    totals.push_back(totalsByPass(models_[run], block, steps));
  }
  const std::vector<Cost> costs = meter_.next(capture, block);

  for (std::size_t index = 0; index < block.passes.size(); ++index) {
    const RenderPass& pass = block.passes[index];
    if (!countsAny(block, pass.first_row, pass.end_row)) {
      continue;
    }
    if (passes.empty() || passes.back().number != pass.number) {
      passes.push_back({.number = pass.number,
                        .frame = block.frame,
                        .first_event = block.first_event + pass.first_row,
                        .targets = pass.targets,
                        .from_packets = block.parts.has_value()});
      blame_ = {};
    }
    PassSummary& summary = passes.back();
    count(capture, block, pass, summary);
    if (totals.empty()) {
      continue;
    }
    summary.light += totals[0][index];
    summary.heavy += totals[1][index];
    for (std::size_t run = 2; run < totals.size(); ++run) {
      summary.cycles_if[run - 2] += totals[run][index].total_cycles;
    }
    for (std::size_t row = pass.first_row; (with_remedies_ || !costs.empty()) && row < pass.end_row; ++row) {
      summary.cost += !costs.empty() && block.counts(row) ? costs[row] : Cost();
      summary.rolls_if_sorted += steps[row].rolls && block.counts(steps[row].row) ? 1 : 0;
    }
  }
}

std::string rankPasses(std::span<PassSummary> frame) {
  std::vector<PassSummary*> ranked;
  std::uint64_t draws = 0;
  std::uint64_t known = 0;
  bool measured = true;
  for (PassSummary& pass : frame) {
    if (const std::uint64_t own = pass.draws - pass.driverDraws(); own > 0) {
      ranked.push_back(&pass);
      draws += own;
      known += pass.known_draws;
      measured = measured && pass.measured_ns;
    }
  }
  if (std::string obstacle = measured && draws > 0 ? "" : rankingObstacle(draws, known); !obstacle.empty()) {
    return obstacle;
  }
  std::erase_if(ranked, [&](const PassSummary* pass) { return !measured && pass->known_draws == 0; });
  const auto size = [&](const PassSummary* pass) {
    return measured ? pass->measured_ns->length() : pass->cost.total();
  };
  std::stable_sort(ranked.begin(), ranked.end(), [&](const auto* a, const auto* b) { return size(a) > size(b); });
  for (std::size_t index = 0; index < ranked.size(); ++index) {
    ranked[index]->rank = index + 1;
  }
  return {};
}

}  // namespace rollscope
