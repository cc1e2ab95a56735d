#include "core/analysis/kernels/buffer_races.h"

#include <fmt/format.h>

#include <algorithm>

namespace rollscope::races {

bool BufferRaces::listsEvery(bool between_groups) const {
  std::uint64_t listed_bytes = 0;
  for (const hazards::Conflict& conflict : region.conflicts) {
    listed_bytes += isBetweenGroups(conflict) == between_groups ? conflict.size_bytes : 0;
  }
  const std::vector<std::uint64_t>& bytes = region.racing_bytes;
  return listed_bytes == (between_groups ? bytes[0] : bytes[1] + bytes[2]);
}

std::vector<std::pair<std::uint64_t, std::uint64_t>> BufferRaces::spans(bool between_groups) const {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> found;
  if (listsEvery(between_groups)) {
    for (const hazards::Conflict& conflict : region.conflicts) {
      if (isBetweenGroups(conflict) == between_groups) {
        found.emplace_back(conflict.offset_bytes, conflict.offset_bytes + conflict.size_bytes);
      }
    }
    return found;
  }
  const std::vector<std::uint32_t>& strip = between_groups ? region.strip_between : region.strip_within;
  const std::uint64_t bits = strip.size() * 32;
  for (std::uint64_t bit = 0; bit < bits; ++bit) {
    if ((strip[bit / 32] >> bit % 32 & 1) != 0) {
      found.emplace_back(region.range.size_bytes * bit / bits, region.range.size_bytes * (bit + 1) / bits);
    }
  }
  return found;
}

std::string BufferRaces::describe(const hazards::Conflict& conflict) const {
  const std::uint64_t first_byte = region.range.offset_bytes + conflict.offset_bytes;
  const std::string who = isBetweenGroups(conflict)
                              ? fmt::format("workgroups {} and {}", conflict.first_group, conflict.second_group)
                              : fmt::format("invocations of workgroup {}", conflict.first_group);
  return fmt::format("{} race on bytes {} to {}", who, first_byte, first_byte + conflict.size_bytes - 1);
}

std::vector<BufferRaces> racesOf(const DispatchView& view) {
  std::vector<BufferRaces> races;
  if (view.check == nullptr) {
    return races;
  }
  const bool can_signal = view.hasTrait(spirv::kFencesBuffersDeviceWide) && view.hasTrait(spirv::kUsesAtomicResults);
  for (const hazards::Region& region : view.check->regions) {
    const std::uint64_t region_begin = memoryOf(view.commands, region.range).begin;
    const std::uint64_t first_race =
        region_begin + (region.conflicts.empty() ? 0 : region.conflicts.front().offset_bytes);
    const auto rank = [&](std::uint32_t binding) {
      const MemoryRange range = memoryOf(view.commands, view.dispatch.ranges[binding]);
      return std::pair((view.use(binding).uses & spirv::kAnyWrite) != 0,
                       range.begin <= first_race && first_race < range.end);
    };
    const std::uint32_t binding =
        *std::max_element(region.bindings.begin(), region.bindings.end(),
                          [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
    BufferRaces& added = races.emplace_back(BufferRaces{binding, view.use(binding), describeBinding(view, binding),
                                                        bufferName(view.commands, view.dispatch.ranges[binding]),
                                                        region, can_signal && view.use(binding).coherent});
    // Offsets count from the start of this binding's buffer, unless the region starts before that.
    const hazards::BufferRange& bound = view.dispatch.ranges[binding];
    const std::uint64_t buffer_begin = memoryOf(view.commands, bound).begin - bound.offset_bytes;
    if (bound.size_bytes != 0 && buffer_begin <= region_begin) {
      added.region.range = {bound.buffer, region_begin - buffer_begin, region.range.size_bytes};
    }
  }
  return races;
}

std::pair<std::uint64_t, std::uint64_t> provedWords(const std::vector<BufferRaces>& races) {
  std::pair<std::uint64_t, std::uint64_t> words;
  for (const BufferRaces& buffer : races) {
    if (!buffer.may_be_handed_over) {
      words.first += buffer.wordsBetweenGroups();
      words.second += buffer.wordsWithinGroups();
    }
  }
  return words;
}

}  // namespace rollscope::races
