// The memory that the kernel checks of one dispatch use.
#pragma once

#include <array>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "app/recorder/injected/instrument/kernel_check.h"

namespace rollscope::spirv {

// Lays out the parameters, scratch memory and results of all the checks of one dispatch, and reads the results.
class DispatchPlan {
 public:
  // A dispatch that is not checked.
  explicit DispatchPlan(std::string reason, std::uint32_t chosen = hazards::kAllChecks)
      : unchecked_reason_(std::move(reason)), chosen_(chosen) {}
  DispatchPlan(std::span<const ShaderCheck> checks, const DispatchFacts& facts,
               std::uint32_t chosen = hazards::kAllChecks);

  // The checks that need scratch memory stop. Without room for results they all do, and share a few dummy words.
  void giveUp(std::string reason, bool has_results = true);
  // For commands that have moved to a table of buffers in which their own start at `first_buffer`.
  void moveBuffers(std::uint32_t first_buffer) { first_buffer_ += first_buffer; }

  std::uint64_t scratchBytes() const;
  std::uint64_t resultBytes() const;
  std::array<std::uint32_t, 2> sweepGroups(std::size_t check) const { return parts_[check].sweep_groups; }
  // `first_group` is the number of the base workgroup.
  std::vector<std::uint32_t> controlBlock(std::uint64_t scratch_address, std::uint64_t results_address,
                                          std::uint32_t first_group) const;

  // `results` is empty if the dispatch has none.
  hazards::KernelCheckResult read(Words results) const;

 private:
  std::vector<CheckPlan> parts_;
  std::string unchecked_reason_;
  std::uint32_t chosen_ = hazards::kAllChecks;
  std::uint32_t first_buffer_ = 0;
};

}  // namespace rollscope::spirv
