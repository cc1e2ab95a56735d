#include "core/races/blind_spots.h"

#include "core/model/safe_text.h"

namespace rollscope::races {
namespace {

struct TraitSpot {
  std::uint32_t trait;
  bool hides_from_barrier_check;
  const char* what;
  const char* reason;
};

constexpr TraitSpot kTraitSpots[] = {
    {spirv::kUsesSharedMemory, false, "shared memory", "only storage buffers have a shadow"},
    {spirv::kUsesStorageImages, true, "images", "storage images and texel buffers are not followed"},
    {spirv::kUsesDeviceAddresses, true, "device addresses", "memory reached by address has no binding to trace"},
    {spirv::kUsesUntracedPointers, true, "variable pointers", "a pointer could not be traced to its binding"},
    {spirv::kIndexesLargeDescriptorArray, true, "a descriptor array",
     "it is large or unsized, and indexed at run time"},
    {spirv::kOrdersBuffersInSubgroups, false, "races within a workgroup",
     "the proof does not follow subgroup barriers"},
};

}  // namespace

std::vector<BlindSpot> blindSpotsOf(const DispatchView& view) {
  std::vector<BlindSpot> spots;
  const std::string& reason = view.check != nullptr ? view.check->unchecked_reason : view.shader().unread_reason;
  if (!reason.empty()) {
    spots.push_back({"the whole shader", validUtf8(reason)});
  }
  for (const TraitSpot& spot : kTraitSpots) {
    if (view.hasTrait(spot.trait) && (spot.hides_from_barrier_check || view.check != nullptr)) {
      spots.push_back({spot.what, spot.reason});
    }
  }
  if (view.check != nullptr && view.check->too_many_barriers) {
    spots.push_back({"races within a workgroup", "the proof ends at a workgroup's 65,535th barrier"});
  }
  bool picks_descriptors = false;
  for (std::size_t binding = 0; binding < view.dispatch.ranges.size(); ++binding) {
    const spirv::BufferUse& use = view.use(binding);
    picks_descriptors |= use.chosen_at_run_time;
    if (view.dispatch.ranges[binding].size_bytes == 0 && !use.uniform && !use.chosen_at_run_time) {
      spots.push_back(
          {describeBinding(view, binding), "its descriptor is null, or was not written through a descriptor set"});
    }
  }
  if (picks_descriptors) {
    spots.push_back({"barriers for a descriptor array", "the shader picks its buffers at run time"});
  }
  return spots;
}

}  // namespace rollscope::races
