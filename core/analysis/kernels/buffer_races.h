// The races of one dispatch, by the memory that they are in.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/kernels/executions.h"

namespace rollscope::races {

inline bool isBetweenGroups(const hazards::Conflict& conflict) {
  return conflict.kind == hazards::RaceKind::kBetweenGroups;
}

// The races that the shadow memory saw on one buffer, image or shared variable in one dispatch.
struct BufferRaces {
  std::size_t binding = 0;  // a written one, in the shader's buffers
  spirv::BufferUse use;
  std::string description;
  std::string buffer;
  hazards::Region region;
  // The shader may order these accesses with fences and atomics, in a way that the shadow does not follow.
  bool may_be_handed_over = false;
  std::uint64_t binding_offset_bytes = 0;  // in its buffer, as the region's is

  // Parts of words count as whole ones.
  std::uint64_t words(hazards::RaceKind kind) const {
    return (region.racing_bytes[static_cast<std::size_t>(kind)] + 3) / 4;
  }
  std::uint64_t wordsBetweenGroups() const { return words(hazards::RaceKind::kBetweenGroups); }
  std::uint64_t wordsWithinGroups() const {
    return words(hazards::RaceKind::kWithinGroup) + words(hazards::RaceKind::kAcrossWeakBarrier);
  }
  // False if there were too many runs to list.
  bool listsEveryConflict() const { return listsEvery(true) && listsEvery(false); }
  bool listsEvery(bool between_groups) const;
  // The racing bytes as offsets into the region: exact if all are listed, else to a thousandth of the region.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> spans(bool between_groups) const;

  // "workgroups 3 and 4 race on bytes 2040 to 2055", counted from the buffer's start.
  std::string describe(const hazards::Conflict& conflict) const;
  // "elements 255 to 256", "texel (3, 1)". Empty if the memory is no array.
  std::string elementsOf(std::uint64_t offset_bytes, std::uint64_t size_bytes) const;
  // Shared memory and images have none that a program could name.
  bool hasBytes() const { return use.space != spirv::Space::kShared && use.space != spirv::Space::kImage; }
};

// None without --check.
std::vector<BufferRaces> racesOf(const DispatchView& view);

// Between workgroups, and within them.
std::pair<std::uint64_t, std::uint64_t> provedWords(const std::vector<BufferRaces>& races);

}  // namespace rollscope::races
