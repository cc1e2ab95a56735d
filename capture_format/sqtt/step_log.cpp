#include "capture_format/sqtt/step_log.h"

#include <utility>

namespace rollscope::sqtt {

SharedSpan<Step> StepStore::keep(const std::vector<Step>& steps) {
  constexpr std::size_t kLargestBlock = 8 << 20;
  if (block_->capacity() - block_->size() < steps.size()) {
    const std::size_t room = std::max(steps.size(), std::min(4 * block_->capacity(), kLargestBlock));
    block_ = std::make_shared<std::vector<Step>>();
    block_->reserve(room);
    if (advise_ != nullptr) {
      advise_(block_->data(), room * sizeof(Step));
    }
  }
  block_->insert(block_->end(), steps.begin(), steps.end());
  return {block_, std::span<const Step>(*block_).last(steps.size())};
}

void StepLog::begin(std::uint64_t now) {
  steps_.clear();
  targets_.clear();
  ready_ = kNotReady;
  last_ = now;
  owed_targets_ = next_unnamed_ = 0;
  in_trap_ = broken_ = false;
}

void StepLog::backdateReady(std::uint64_t cycles) {
  if (steps_.empty() || last_ <= cycles) {
    setReady(cycles);
  } else {
    Step& step = steps_.back();
    step = Step(step.kind(), last_, last_ - cycles, step.busy());
  }
}

Step* StepLog::takeUnnamed() {
  while (next_unnamed_ < steps_.size() && steps_[next_unnamed_].kind() != kUnnamed) {
    ++next_unnamed_;
  }
  return next_unnamed_ < steps_.size() ? &steps_[next_unnamed_++] : nullptr;
}

void StepLog::leaveTrap() {
  if (std::exchange(in_trap_, false)) {
    add(last_, static_cast<std::uint8_t>(Category::kTrap), 0);
    expectTarget();
  }
}

void StepLog::addTarget(std::uint64_t address, EngineTrace& trace) {
  if (owed_to_previous_ > 0) {
    --owed_to_previous_;
    trace.wave_steps[previous_].targets.push_back(address);
  } else if (owed_targets_ > 0) {
    --owed_targets_;
    targets_.push_back(address);
  }
}

void StepLog::close(std::uint32_t wave, StepStore& store, EngineTrace& trace) {
  if (trace.generation == Generation::kGfx9) {
    std::erase_if(steps_, [](const Step& step) { return step.kind() == kUnnamed; });
  }
  previous_ = trace.wave_steps.size();
  owed_to_previous_ = owed_targets_;
  trace.wave_steps.push_back({wave, broken_, store.keep(steps_), targets_});
  begin(last_);
}

}  // namespace rollscope::sqtt
