#pragma once

#include <map>

#include "core/analysis/kernels/buffer_races.h"
#include "core/model/report.h"

namespace rollscope::races {

inline constexpr Rule kPossibleRace{"possible-race", "Possible race in a shader", Severity::kWarning,
                                    "the shaders and bindings of its dispatches, which `record` gives"};

// Makes a `possible-race` finding for each pipeline with a suspect binding that no proof has settled.
class RaceHints {
 public:
  void add(const DispatchView& view, const std::vector<BufferRaces>& races);
  std::vector<Finding> findings(const Names& names) const;

 private:
  enum class Cause : std::uint8_t { kIndices, kAliasing, kHandOver };

  struct Hint {
    Cause cause = Cause::kIndices;
    std::string binding;
    std::uint32_t sites_not_run = 0;
    bool ran_checked = false;
    bool ran_unchecked = false;
    bool proved = false;

    bool stands() const { return !proved && (ran_unchecked || sites_not_run != 0); }
  };

  struct PipelineHints {
    std::map<std::size_t, Hint> hints;  // by place in the shader's buffers
    std::uint64_t dispatches = 0;
    std::vector<EventIndex> events;
  };

  static std::string describe(const Hint& hint);

  std::map<PipelineId, PipelineHints> pipelines_;
};

}  // namespace rollscope::races
