#include "core/analysis/kernels/blind_spots.h"

#include "core/base/safe_text.h"

namespace rollscope::races {
namespace {

enum class Hidden : std::uint8_t { kWithinWorkgroup, kImages, kBuffers };

struct TraitSpot {
  std::uint32_t trait;
  Hidden hidden;
  const char* what;
  const char* reason;
};

constexpr TraitSpot kTraitSpots[] = {
    {spirv::kUsesSharedMemory, Hidden::kWithinWorkgroup, "shared memory", "only storage buffers have a shadow"},
    {spirv::kUsesStorageImages, Hidden::kImages, "images", "storage images and texel buffers are not followed"},
    {spirv::kUsesDeviceAddresses, Hidden::kBuffers, "device addresses",
     "memory reached by address has no binding to trace"},
    {spirv::kUsesUntracedPointers, Hidden::kBuffers, "variable pointers",
     "a pointer could not be traced to its binding"},
    {spirv::kIndexesLargeDescriptorArray, Hidden::kBuffers, "a descriptor array",
     "it is large or unsized, and indexed at run time"},
    {spirv::kOrdersBuffersInSubgroups, Hidden::kWithinWorkgroup, "races within a workgroup",
     "the proof does not follow subgroup barriers"},
};

}  // namespace

std::vector<BlindSpot> blindSpotsOf(const DispatchView& view) {
  std::vector<BlindSpot> spots;
  const std::string& reason = view.check != nullptr ? view.check->unchecked_reason : view.shader().unread_reason;
  if (!reason.empty()) {
    spots.push_back({"the whole shader", validUtf8(reason), !view.shader().unread_reason.empty(), true});
  }
  for (const TraitSpot& spot : kTraitSpots) {
    if (view.hasTrait(spot.trait) && (spot.hidden != Hidden::kWithinWorkgroup || view.check != nullptr)) {
      const bool hides_buffers = spot.hidden == Hidden::kBuffers;
      spots.push_back({spot.what, spot.reason, hides_buffers, hides_buffers, spot.hidden == Hidden::kImages,
                       spot.hidden == Hidden::kWithinWorkgroup});
    }
  }
  if (view.check != nullptr && view.check->too_many_barriers) {
    spots.push_back({.what = "races within a workgroup",
                     .reason = "the proof ends at a workgroup's 65,535th barrier",
                     .hides_within_workgroup = true});
  }
  bool picks_descriptors = false;
  for (std::size_t binding = 0; binding < view.dispatch.ranges.size(); ++binding) {
    const spirv::BufferUse& use = view.use(binding);
    picks_descriptors |= use.chosen_at_run_time;
    if (view.dispatch.ranges[binding].size_bytes == 0 && !use.uniform && !use.chosen_at_run_time) {
      spots.push_back({describeBinding(view, binding),
                       "its descriptor is null, or was not written through a descriptor set", true, true});
    }
  }
  if (picks_descriptors) {
    spots.push_back({"barriers for a descriptor array", "the shader picks its buffers at run time", true});
  }
  return spots;
}

}  // namespace rollscope::races
