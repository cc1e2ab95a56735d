// Gives a block its schedule, as recorded or after a change.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/analysis/rolls/stall_model.h"

namespace rollscope {

// The stream as it was recorded, or as it would be after a change to the program.
enum class Scenario : std::uint8_t { kRecorded, kDropRedundant, kSortByState };

std::vector<ModelStep> scenarioSteps(const Block& block, Scenario scenario);

// Gives each block of a capture, in order, its schedule: the hardware's if it has one, else the model's.
class Scheduler {
 public:
  explicit Scheduler(const ModelSettings& settings, Run run = Run::kLight, Scenario scenario = Scenario::kRecorded)
      : settings_(settings), run_(run), scenario_(scenario) {}

  // Before the first block: the modelled cycles of the frames before it.
  void startAt(std::int64_t cycles) { start_cycles_ = cycles; }

  // Null for a block without context state, and for a what-if on a hardware trace.
  std::shared_ptr<const Schedule> next(const Capture& capture, const Block& block);

  // The context in use after the last block, which no schedule lists yet.
  std::optional<ContextSpan> openContext() const { return model_ ? model_->openContext() : std::nullopt; }

 private:
  ModelSettings settings_;
  Run run_;
  Scenario scenario_;
  std::int64_t start_cycles_ = 0;
  std::optional<StallModel> model_;
};

}  // namespace rollscope
