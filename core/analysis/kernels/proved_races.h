// Findings for the races that a checked run proved.
#pragma once

#include <map>

#include "core/analysis/kernels/buffer_races.h"
#include "core/analysis/kernels/race_hints.h"
#include "core/model/report.h"

namespace rollscope::races {

inline constexpr Rule kWorkgroupRace{
    "workgroup-race", "Race in a shader", Severity::kError, "a recording with --check-races", true, &kPossibleRace};

// Makes a `workgroup-race` finding for each pipeline, with the details of its worst dispatch.
class ProvedRaces {
 public:
  void add(const DispatchView& view, const std::vector<BufferRaces>& races);
  std::vector<Finding> findings(const Capture& capture) const;

 private:
  struct PipelineRaces {
    std::uint64_t dispatches = 0;
    std::vector<EventIndex> events;
    std::uint64_t fewest_words_between = 0;
    // Of the worst dispatch.
    EventIndex event = 0;
    std::uint64_t words_between = 0;
    std::uint64_t words_within = 0;
    std::vector<BufferRaces> buffers;
    // Of all dispatches, by the words of the two instructions.
    hazards::TracedShader shader;
    std::map<std::pair<std::uint32_t, std::uint32_t>, hazards::RacingPair> pairs;
  };

  static Finding findingFor(const std::string& pipeline, const PipelineRaces& races);
  static void addSites(const Capture& capture, const PipelineRaces& races, Finding& finding);

  std::map<PipelineId, PipelineRaces> pipelines_;
};

}  // namespace rollscope::races
