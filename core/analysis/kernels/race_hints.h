// Findings for the races that the code of a shader only suggests.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/analysis/kernels/buffer_races.h"
#include "core/analysis/kernels/index_comparison.h"
#include "core/model/report.h"

namespace rollscope::races {

inline constexpr Rule kPossibleRace{"possible-race", "Possible race in a shader", Severity::kWarning,
                                    "the shaders and bindings of its dispatches, which `record` gives"};

// Makes a `possible-race` finding for each pipeline with a suspect binding that no proof has settled.
class RaceHints {
 public:
  // False if the dispatch cannot be judged, since the capture has lost its SPIR-V.
  bool add(const Capture& capture, const DispatchView& view, const std::vector<BufferRaces>& races);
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

  const std::optional<ComparedIndices>& compare(const Capture& capture, const hazards::TracedShader& shader);
  static std::string describe(const Hint& hint);

  std::map<PipelineId, PipelineHints> pipelines_;
  // By the SPIR-V's hash, the entry point and the constants.
  std::map<std::tuple<std::uint64_t, std::string, std::vector<std::uint64_t>>, std::optional<ComparedIndices>>
      compared_;
};

}  // namespace rollscope::races
