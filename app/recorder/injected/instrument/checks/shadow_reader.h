// Turns the results of memory_races.comp and race_sweep.comp into a record.
#pragma once

#include "app/recorder/injected/instrument/checks/shadow_plan.h"

namespace rollscope::spirv {

struct ShadowRegion {
  hazards::Region region;
  std::uint32_t bytes_per_cell = 0;
  bool is_shared = false;  // each workgroup has a copy of its cells
};

struct ShadowReader {
  std::shared_ptr<const ShadowedShader> shader;
  std::vector<ShadowRegion> regions;
  std::vector<AddressedBuffer> addressed;
  std::function<bool()> may_lack_addresses;
  std::uint32_t runs_per_list = 0;
  std::uint32_t shared_groups = ~0U;  // those whose shared memory has a shadow

  std::uint32_t firstReachWord() const;
  void operator()(Words results, hazards::KernelCheckResult& check) const;
};

}  // namespace rollscope::spirv
