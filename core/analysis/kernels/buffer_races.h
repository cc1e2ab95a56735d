#pragma once

#include <array>

#include "core/analysis/kernels/executions.h"

namespace rollscope::races {

inline bool isBetweenGroups(const hazards::Conflict& conflict) {
  return conflict.kind == hazards::RaceKind::kBetweenGroups;
}

// The races that the shadow memory saw on one buffer in one dispatch.
struct BufferRaces {
  std::size_t binding = 0;  // a written one, in the shader's buffers
  spirv::BufferUse use;
  std::string description;
  std::string buffer;
  hazards::Region region;
  // The shader has what it takes to pass data between workgroups safely: coherent memory, a fence and an
  // atomic. The shadow cannot tell whether it does, so these conflicts prove nothing.
  bool may_be_handed_over = false;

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
};

// None without --check-races.
std::vector<BufferRaces> racesOf(const DispatchView& view);

// Between workgroups, and within them.
std::pair<std::uint64_t, std::uint64_t> provedWords(const std::vector<BufferRaces>& races);

}  // namespace rollscope::races
