#include "app/recorder/injected/instrument/dispatch_plan.h"

#include <algorithm>
#include <numeric>

namespace rollscope::spirv {

DispatchPlan::DispatchPlan(std::span<const ShaderCheck> checks, const DispatchFacts& facts, std::uint32_t chosen)
    : chosen_(chosen) {
  parts_.reserve(checks.size());
  for (const ShaderCheck& check : checks) {
    CheckPlan& part = parts_.emplace_back(check.plan ? check.plan(facts) : CheckPlan());
    part.parameters.resize(check.parameter_rows);
    part.scratch_bytes = (part.scratch_bytes + 15) / 16 * 16;  // the next check's starts on a row
    part.gaps.insert(part.gaps.end(), check.gaps.begin(), check.gaps.end());
  }
}

void DispatchPlan::giveUp(std::string reason, bool has_results) {
  unchecked_reason_ = std::move(reason);
  for (CheckPlan& part : parts_) {
    if (part.scratch_bytes != 0 || !has_results) {
      part = {std::vector<Parameter>(part.parameters.size()), has_results ? part.result_words : 0};
    }
  }
}

std::uint64_t DispatchPlan::scratchBytes() const {
  return std::accumulate(parts_.begin(), parts_.end(), std::uint64_t{0},
                         [](std::uint64_t sum, const CheckPlan& part) { return sum + part.scratch_bytes; });
}

std::uint64_t DispatchPlan::resultBytes() const {
  return std::accumulate(parts_.begin(), parts_.end(), std::uint64_t{0},
                         [](std::uint64_t sum, const CheckPlan& part) { return sum + 4 * part.result_words; });
}

std::vector<std::uint32_t> DispatchPlan::controlBlock(std::uint64_t scratch_address, std::uint64_t results_address,
                                                      std::uint32_t first_group) const {
  std::vector<std::uint32_t> words;
  const auto add_row = [&](std::uint64_t pair, std::uint32_t third, std::uint32_t fourth) {
    words.insert(words.end(),
                 {static_cast<std::uint32_t>(pair), static_cast<std::uint32_t>(pair >> 32), third, fourth});
  };
  std::uint32_t parameter_row = parts_.size();
  for (const CheckPlan& part : parts_) {
    add_row(results_address, parameter_row, first_group);
    results_address += 4 * part.result_words;
    parameter_row += part.parameters.size();
  }
  for (const CheckPlan& part : parts_) {
    for (const Parameter& row : part.parameters) {
      add_row(row.pair + (row.in_scratch ? scratch_address : 0), row.third, row.fourth);
    }
    scratch_address += part.scratch_bytes;
  }
  return words;
}

hazards::KernelCheckResult DispatchPlan::read(Words results) const {
  hazards::KernelCheckResult record{.unchecked_reason = unchecked_reason_, .checks = chosen_};
  for (const CheckPlan& part : std::span(parts_).first(results.empty() ? 0 : parts_.size())) {
    record.gaps.insert(record.gaps.end(), part.gaps.begin(), part.gaps.end());
    if (part.read) {
      part.read(results.first(part.result_words), record);
    }
    results = results.subspan(part.result_words);
  }
  for (hazards::Region& region : record.regions) {
    region.range.buffer += first_buffer_;
  }
  for (hazards::Reach& reach : record.reaches) {
    reach.range.buffer += first_buffer_;
  }
  return record;
}

}  // namespace rollscope::spirv
