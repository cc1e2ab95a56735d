#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/analysis/passes.h"
#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/rolls/reorder.h"
#include "core/analysis/rolls/state_weights.h"
#include "core/analysis/scope.h"

namespace rollscope {
namespace {

constexpr std::size_t kMaxAdvice = 5;

class Prediction {
 public:
  void add(const Gpu& gpu, const ModelSettings& settings, const Block& block, std::span<const ModelStep> steps) {
    if (!light_) {
      light_.emplace(gpu, settings, Run::kLight);
      heavy_.emplace(gpu, settings, Run::kHeavy);
    }
    result_.light += light_->totals(block, steps);
    result_.heavy += heavy_->totals(block, steps);
    result_.rolls += std::count_if(steps.begin(), steps.end(),
                                   [&](const ModelStep& step) { return step.rolls && block.counts(step.row); });
  }

  std::optional<WhatIf> result() const { return light_ ? std::optional(result_) : std::nullopt; }

 private:
  std::optional<StallModel> light_;
  std::optional<StallModel> heavy_;
  WhatIf result_;
};

class WhatIfPass : public Pass {
 public:
  explicit WhatIfPass(const ModelSettings& settings) : settings_(settings) {}

  void add(const Capture& capture, const Block& block) override {
    if (!canModel(capture, block)) {
      return;
    }
    dropped_.add(*capture.gpu, settings_, block, stepsWithoutRedundantRolls(block));
    const SortedSteps sorted = stepsSortedByState(block);
    sorted_.add(*capture.gpu, settings_, block, sorted.steps);
    for (const SortedRun& run : sorted.runs) {
      addRun(capture, block, run);
    }
  }

  void finish(const Capture& capture, Report& report) const override {
    report.drop_redundant = dropped_.result();
    report.sort_by_state = sorted_.result();
    if (!report.sort_by_state) {
      return;
    }
    std::vector<const Place*> places;
    for (const auto& entry : places_) {
      places.push_back(&entry.second);
    }
    std::stable_sort(places.begin(), places.end(),
                     [](const Place* a, const Place* b) { return a->rolls_saved > b->rolls_saved; });
    places.resize(std::min(places.size(), kMaxAdvice));
    for (const Place* place : places) {
      report.sort_by_state->advice.push_back(adviceFor(capture, *place, report.frames.size() > 1));
    }
    if (dropsIdleCalls(capture.info.api)) {
      return;
    }
    std::vector<Cause> causes = report.causes;
    std::stable_sort(causes.begin(), causes.end(),
                     [](const Cause& a, const Cause& b) { return a.wholly_redundant > b.wholly_redundant; });
    for (std::size_t i = 0;
         i < std::min(causes.size(), kMaxAdvice) && causes[i].wholly_redundant * 4 > causes[0].wholly_redundant; ++i) {
      report.drop_redundant->advice.push_back(fmt::format("set {} only when it changes; it is rewritten in {}",
                                                          apiStates()[causes[i].state].words,
                                                          countOf(causes[i].wholly_redundant, "redundant roll")));
    }
  }

 private:
  // All the runs under one label, described by the one that saves most.
  struct Place {
    LabelId label = 0;
    std::uint64_t rolls_saved = 0;
    SortedRun best;
    EventIndex first_event = 0;
    std::uint32_t frame = 0;
    StateChange change;
  };

  void addRun(const Capture& capture, const Block& block, const SortedRun& run) {
    LabelId label = valueAt(block.events.label, run.first_row);
    for (std::size_t row = run.first_row; row < run.end_row && label != 0; ++row) {
      label = capture.names.commonLabel(label, block.events.label[row]);
    }
    if (run.rolls_saved == 0 || !countsAny(block, run.first_row, run.end_row)) {
      return;
    }
    Place& place = places_[label];
    place.rolls_saved += run.rolls_saved;
    if (run.rolls_saved > place.best.rolls_saved) {
      StateWeights weights;
      bool keeps_pixel_shader = isTranslated(capture.info.api) && !block.events.pipeline.empty();
      for (std::size_t row = run.first_row + 1; row < run.end_row; ++row) {
        weights.share(block.rolls->setOf(row).changed_states, 1);
        keeps_pixel_shader = keeps_pixel_shader && sharePixelShader(capture.names, block.events.pipeline[row - 1],
                                                                    block.events.pipeline[row]);
      }
      place = {label,       place.rolls_saved,
               run,         block.first_event + run.first_row,
               block.frame, {weights.heaviest(4), keeps_pixel_shader}};
    }
  }

  static std::string adviceFor(const Capture& capture, const Place& place, bool name_frame) {
    const std::uint32_t draws = place.best.end_row - place.best.first_row;
    std::string where = place.label != 0
                            ? fmt::format("'{}'", capture.names.text(capture.names.label(place.label).name))
                            : fmt::format("events {} to {}", place.first_event, place.first_event + draws - 1);
    if (name_frame) {
      where += fmt::format(" of frame {}", place.frame);
    }
    return fmt::format("in {}, {} use {}; group them by {}", where, countOf(draws, "draw"),
                       countOf(place.best.states, "state"), describeChange(capture.info.api, place.change, 4));
  }

  ModelSettings settings_;
  Prediction dropped_;
  Prediction sorted_;
  std::map<LabelId, Place> places_;
};

}  // namespace

std::unique_ptr<Pass> makeWhatIfPass(const ModelSettings& settings) { return std::make_unique<WhatIfPass>(settings); }

}  // namespace rollscope
