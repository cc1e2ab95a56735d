#include "core/analysis/kernels/buffer_races.h"

#include <fmt/format.h>

#include <algorithm>

namespace rollscope::races {
namespace {

// The shadow follows hand-overs in device memory, unless they pass through subgroup barriers. Older ones did not.
bool mayBeHandedOver(const DispatchView& view, const spirv::BufferUse& use) {
  if (use.space == spirv::Space::kShared) {
    return view.hasTrait(spirv::kFencesSharedMemoryAlone) && view.hasTrait(spirv::kUsesSharedAtomicResults);
  }
  return use.coherent && view.hasTrait(spirv::kFencesBuffersDeviceWide) && view.hasTrait(spirv::kUsesAtomicResults) &&
         (!view.hasTrait(spirv::kListsAllMemory) || view.hasTrait(spirv::kOrdersBuffersInSubgroups));
}

BufferRaces racesIn(const DispatchView& view, const hazards::Region& region) {
  if (const std::uint32_t first = region.bindings.front(); view.use(first).space == spirv::Space::kShared) {
    return {first, view.use(first), describeBinding(view, first), "", region};
  }
  const std::uint64_t region_begin = memoryOf(view.commands, region.range).begin;
  const std::uint64_t first_race =
      region_begin + (region.conflicts.empty() ? 0 : region.conflicts.front().offset_bytes);
  const auto rank = [&](std::uint32_t binding) {
    const MemoryRange range = memoryOf(view.commands, view.dispatch.ranges[binding]);
    return std::pair((view.use(binding).uses & spirv::kAnyWrite) != 0,
                     range.begin <= first_race && first_race < range.end);
  };
  const std::uint32_t binding = *std::max_element(region.bindings.begin(), region.bindings.end(),
                                                  [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
  const hazards::BufferRange& bound = view.dispatch.ranges[binding];
  BufferRaces races{binding, view.use(binding), describeBinding(view, binding), bufferName(view.commands, bound),
                    region};
  if (races.use.space == spirv::Space::kAddress) {
    races.description = describeBuffer(view.commands, region.range) + ", reached by device address";
    races.buffer = bufferName(view.commands, region.range);
  }
  // Offsets count from the start of this binding's buffer, unless the region starts before that.
  const std::uint64_t buffer_begin = memoryOf(view.commands, bound).begin - bound.offset_bytes;
  if (bound.size_bytes != 0 && buffer_begin <= region_begin) {
    races.region.range = bound;
    races.region.range.offset_bytes = region_begin - buffer_begin;
    races.region.range.size_bytes = region.range.size_bytes;
    races.binding_offset_bytes = bound.offset_bytes;
  } else {
    races.use.element_bytes = 0;
  }
  return races;
}

}  // namespace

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
  const std::string bytes = fmt::format("bytes {} to {}", first_byte, first_byte + conflict.size_bytes - 1);
  const std::string elements = elementsOf(conflict.offset_bytes, conflict.size_bytes);
  if (!hasBytes()) {
    return fmt::format("{} race on {}", who, elements.empty() ? "it" : elements);
  }
  // Older captures have no pairs, and keep their wording.
  return fmt::format("{} race on {}", who,
                     elements.empty() || region.pairs.empty() ? bytes : elements + " (" + bytes + ")");
}

std::string BufferRaces::elementsOf(std::uint64_t offset_bytes, std::uint64_t size_bytes) const {
  const hazards::BufferRange& range = region.range;
  const std::uint64_t unit = range.texel_bytes != 0 ? range.texel_bytes : use.element_bytes;
  if (unit == 0 || range.offset_bytes + offset_bytes < binding_offset_bytes) {
    return {};
  }
  const auto name = [&](std::uint64_t offset) {
    const std::uint64_t index = (range.offset_bytes + offset - binding_offset_bytes) / unit;
    if (range.width == 0 || range.height == 0) {
      return fmt::to_string(index);
    }
    const std::uint64_t layer = index / range.width / range.height;
    return fmt::format("({}, {}{})", index % range.width, index / range.width % range.height,
                       layer != 0 ? fmt::format(", {}", layer) : "");
  };
  const std::string first = name(offset_bytes);
  const std::string last = name(offset_bytes + size_bytes - 1);
  const char* noun = range.texel_bytes != 0 ? "texel" : "element";
  return first == last ? fmt::format("{} {}", noun, first) : fmt::format("{}s {} to {}", noun, first, last);
}

std::vector<BufferRaces> racesOf(const DispatchView& view) {
  std::vector<BufferRaces> races;
  if (view.check != nullptr) {
    for (const hazards::Region& region : view.check->regions) {
      BufferRaces& added = races.emplace_back(racesIn(view, region));
      added.may_be_handed_over = mayBeHandedOver(view, added.use);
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
