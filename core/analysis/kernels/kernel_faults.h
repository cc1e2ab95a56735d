// The findings for what single invocations do wrong: bad indices, reads of nothing, and missed barriers.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "core/analysis/kernels/executions.h"
#include "core/model/report.h"

namespace rollscope::races {

inline constexpr std::string_view kNeedsCheck = "a recording with --check";
inline constexpr Rule kOutOfBounds{"out-of-bounds", "Access out of bounds", Severity::kError, kNeedsCheck, true};
inline constexpr Rule kUninitialisedRead{"uninitialised-read", "Read of uninitialised shared memory", Severity::kError,
                                         kNeedsCheck, true};
inline constexpr Rule kDivergentBarrier{"divergent-barrier", "Divergent barrier", Severity::kError, kNeedsCheck, true};

const Rule& ruleOf(hazards::FaultKind kind);

// Makes a finding for each rule and pipeline, with the first example at each instruction.
class KernelFaults {
 public:
  void add(const DispatchView& view);
  std::vector<Finding> findings(const Capture& capture) const;

 private:
  struct PipelineFaults {
    const Rule* rule = nullptr;
    hazards::TracedShader shader;
    std::uint64_t dispatches = 0;
    std::vector<EventIndex> events;
    std::map<std::uint32_t, hazards::Fault> examples;  // by the instruction's word
  };

  std::map<std::pair<PipelineId, std::string_view>, PipelineFaults> pipelines_;
};

}  // namespace rollscope::races
