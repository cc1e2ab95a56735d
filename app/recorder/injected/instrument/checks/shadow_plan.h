// Lays out the shadow memory of one dispatch for memory_races.cpp, and reads what its sweep found.
#pragma once

#include <memory>
#include <vector>

#include "app/recorder/injected/instrument/kernel_check.h"

namespace rollscope::spirv {

// What the plan needs to know of the code that was put into a shader.
struct ShadowedShader {
  std::uint32_t checks = 0;
  std::uint32_t bytes_per_cell = 4;  // of a buffer: less than a word if the shader touches parts of words
  bool has_subgroup_barriers = false;
  std::uint32_t hand_over_group_size = 0;  // zero if it hands nothing over
  std::vector<hazards::Site> sites;
};

std::uint32_t shadowParameterRows(const ShaderSummary& summary);
CheckPlan planShadow(const DispatchFacts& facts, const std::shared_ptr<const ShadowedShader>& shader);

}  // namespace rollscope::spirv
