// Leads from the instructions that a recording names back to a shader's source.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture_format/rscap/hazards.h"
#include "capture_format/spirv/module.h"
#include "core/model/capture.h"
#include "core/model/rule.h"

namespace rollscope::races {

// A finding shows so many races or faults.
inline constexpr std::size_t kMostIncidents = 16;

// Refers to the capture's SPIR-V. Without that, it knows no sites.
class ShaderSource {
 public:
  ShaderSource(const Capture& capture, const hazards::TracedShader& shader);

  // With the pipeline's constants.
  const std::optional<spirv::Module>& module() const { return module_; }

  SourceSite siteOf(const hazards::Site& site, std::size_t incident = 0) const;
  // The first instruction that reads or writes one of the shader's buffers.
  std::optional<SourceSite> firstUseOf(std::size_t binding, bool writes, std::size_t incident) const;
  // Of the whole file. Empty if the shader does not embed it.
  std::string textAround(const hazards::Site& site) const;
  bool storeOneValue(const hazards::RacingPair& pair) const;

 private:
  std::string entry_point_;
  std::optional<spirv::Module> module_;
};

// Says how to get source lines, if a site lacks them.
void adviseOnDebugInfo(Finding& finding);

}  // namespace rollscope::races
