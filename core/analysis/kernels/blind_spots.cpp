#include "core/analysis/kernels/blind_spots.h"

#include <algorithm>

#include "core/base/safe_text.h"

namespace rollscope::races {
namespace {

using hazards::kCheckRaces;

constexpr std::uint32_t kWithoutRunning = kCheckOrder | kCheckIndices;
constexpr std::uint32_t kOfBuffers = kWithoutRunning | kCheckRaces | hazards::kCheckBounds | hazards::kCheckHost;

struct TraitSpot {
  std::uint32_t trait;
  bool only_in_older_captures;
  std::uint32_t hides_from;
  bool hides_buffers;
  const char* what;
  const char* reason;
};

constexpr TraitSpot kTraitSpots[] = {
    {spirv::kUsesSharedMemory, true, kCheckRaces, false, "shared memory", "only storage buffers have a shadow"},
    {spirv::kUsesStorageImages, true, kOfBuffers, false, "images", "storage images and texel buffers are not followed"},
    {spirv::kUsesDeviceAddresses, true, kOfBuffers, true, "device addresses",
     "memory reached by address has no binding to trace"},
    {spirv::kUsesUntracedPointers, false, kOfBuffers | hazards::kCheckInitialised, true, "variable pointers",
     "a pointer could not be traced to its binding"},
    {spirv::kIndexesLargeDescriptorArray, false, kOfBuffers, true, "a descriptor array",
     "it is large or unsized, and indexed at run time"},
    {spirv::kOrdersBuffersInSubgroups, true, kCheckRaces, false, "races within a workgroup",
     "the proof does not follow subgroup barriers"},
    {spirv::kSamplesUntracedImages, false, kCheckOrder, true, "barriers for sampled images",
     "they could not be traced to their descriptors"},
};

void addUnrunSpots(const DispatchView& view, std::vector<BlindSpot>& spots) {
  const bool was_proved = (view.checksRun() & kCheckRaces) != 0;
  if (view.hasTrait(spirv::kUsesDeviceAddresses) && !was_proved) {
    spots.push_back({"device addresses", "only a run with --check shows where they lead",
                     view.checksRun() != 0 ? kCheckIndices : kWithoutRunning});
  }
  if (view.hasTrait(spirv::kUsesStorageImages) && !was_proved) {
    spots.push_back({"races in images", "only a run with --check compares texels", kCheckIndices, false});
  }
}

void addBindingSpots(const DispatchView& view, std::vector<BlindSpot>& spots) {
  bool picks_descriptors = false;
  for (std::size_t binding = 0; binding < view.dispatch.ranges.size(); ++binding) {
    const spirv::BufferUse& use = view.use(binding);
    picks_descriptors |= use.chosen_at_run_time;
    if (view.dispatch.ranges[binding].size_bytes == 0 && spirv::hasDescriptor(use) && !spirv::isReadOnly(use) &&
        !use.chosen_at_run_time) {
      spots.push_back({describeBinding(view, binding),
                       "its descriptor is null, or was not written through a descriptor set", kOfBuffers});
    }
  }
  const bool saw_choices = view.hasTrait(spirv::kListsAllMemory) && view.checksRun() != 0;
  if (picks_descriptors && !saw_choices) {
    spots.push_back({"barriers for a descriptor array", "the shader picks its buffers at run time", kWithoutRunning});
  }
}

}  // namespace

std::vector<BlindSpot> blindSpotsOf(const DispatchView& view, const std::vector<BufferRaces>& races) {
  std::vector<BlindSpot> spots;
  const std::string& reason = view.check != nullptr ? view.check->unchecked_reason : view.shader().unread_reason;
  if (!reason.empty()) {
    spots.push_back({"the whole shader", validUtf8(reason),
                     hazards::kAllChecks | (view.shader().unread_reason.empty() ? 0 : kWithoutRunning)});
  }
  const bool is_older = !view.hasTrait(spirv::kListsAllMemory);
  for (const TraitSpot& spot : kTraitSpots) {
    if (view.hasTrait(spot.trait) && (is_older || !spot.only_in_older_captures) &&
        (view.check != nullptr || (spot.hides_from & kWithoutRunning) != 0)) {
      spots.push_back({spot.what, spot.reason, spot.hides_from, spot.hides_buffers});
    }
  }
  if (!is_older) {
    addUnrunSpots(view, spots);
  }
  if (view.check != nullptr) {
    if (view.check->too_many_barriers) {
      spots.push_back(
          {"races within a workgroup", "the proof ends at a workgroup's 65,535th barrier", kCheckRaces, !is_older});
    }
    for (const hazards::Gap& gap : view.check->gaps) {
      spots.push_back({validUtf8(gap.what), validUtf8(gap.reason), gap.checks});
    }
  }
  for (const BufferRaces& buffer : races) {
    if (buffer.may_be_handed_over && !is_older) {
      spots.push_back({buffer.description,
                       "a race there is not proved, since atomics and fences may order its accesses", kCheckRaces});
    }
  }
  addBindingSpots(view, spots);
  return spots;
}

}  // namespace rollscope::races
