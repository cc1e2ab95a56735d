// The checked dispatches of a capture, as the window shows them.
#pragma once

#include "core/analysis/kernels/blind_spots.h"
#include "core/analysis/kernels/buffer_races.h"
#include "core/model/capture.h"

namespace rollscope::races {

// What --check saw of one dispatch, for showing. It refers to nothing else.
struct CheckedDispatch {
  EventIndex event = 0;
  PipelineId pipeline = 0;
  hazards::KernelCheckResult check;  // its regions are in `races`
  std::vector<BufferRaces> races;
  std::vector<BlindSpot> blind_spots;
  hazards::TracedShader shader;

  bool isTimed(std::size_t group) const;
  bool hasProvedRace() const;
  // A few words, such as "Race between workgroups on 120 words".
  std::string verdict() const;
};

// In the order of events. Empty unless the frame was recorded with --check.
std::vector<CheckedDispatch> checkedDispatchesOf(const Capture& capture, std::uint32_t frame);

}  // namespace rollscope::races
