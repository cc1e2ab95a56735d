#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_GOOGLE_include_directive : require

// Runs after a checked dispatch and boils its shadow memory down to counts, strips and runs of racing cells.
// It has no descriptors or push constants, so it disturbs none of the program's. Workgroup row Y takes region Y.

#include "shadow_layout.h"

layout(local_size_x = kSweepGroupSize) in;
layout(constant_id = 0) const uint kControlLow = 0u;
layout(constant_id = 1) const uint kControlHigh = 0u;
layout(constant_id = 2) const uint kHeaderRow = 0u;

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Rows { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Results { uint at[]; };

// One invocation measures each run, so long ones are cut.
const uint kLongestRun = 64u;

// The kind of race, and the two workgroups.
uvec3 raceIn(uvec4 cell) {
  const uint flags = cell[kGroupWord];
  const uint first = (flags >> kGroupShift) - 1u;
  const uint mixed = kWasRead | kWasWrittenAtomically;
  if ((flags & kIsShared) != 0u && ((flags & kWasWritten) != 0u || (flags & mixed) == mixed)) {
    const uint other = (cell[kOtherGroupWord] & kMostGroups) - 1u;
    return uvec3(kBetweenGroups, min(first, other), max(first, other));
  }
  if ((flags & (kRacesInGroup | kCrossesWeakBarrier)) != 0u) {
    return uvec3((flags & kRacesInGroup) != 0u ? kWithinGroup : kAcrossWeakBarrier, first, first);
  }
  return uvec3(kNoRace);
}

void main() {
  Rows control = Rows(uvec2(kControlLow, kControlHigh));
  const uvec4 header = control.at[kHeaderRow];
  const uvec4 sweep = control.at[header.z + kSweepRow];
  const uint region = gl_WorkGroupID.y;
  const uvec4 region_row = control.at[header.z + sweep.z + region];
  const uint base = region_row.x;
  const uint cell_count = region_row.y;
  Rows shadow = Rows(sweep.xy);
  Results results = Results(header.xy);
  const uint summaries = kFirstSweepWord + kRunLists;
  const uint summary = summaries + region * kRegionWords;
  const uint lists = summaries + gl_NumWorkGroups.y * kRegionWords;
  const uint strip_bits = kStripWords * 32u;

  for (uint cell = gl_GlobalInvocationID.x; cell < cell_count; cell += gl_NumWorkGroups.x * kSweepGroupSize) {
    const uvec3 race = raceIn(shadow.at[base + cell]);
    if (race.x == kNoRace) {
      continue;
    }
    const uint list = min(race.x, kWithinGroup);
    const uint bit = min(uint(float(cell) * (float(strip_bits) / float(cell_count))), strip_bits - 1u);
    const uint strip_word = summary + kNoRace + list * kStripWords + bit / 32u;
    if ((results.at[strip_word] & (1u << (bit % 32u))) == 0u) {
      atomicOr(results.at[strip_word], 1u << (bit % 32u));
    }
    if (cell % kLongestRun != 0u && raceIn(shadow.at[base + cell - 1u]) == race) {
      continue;
    }
    uint end = cell + 1u;
    while (end % kLongestRun != 0u && end < cell_count && raceIn(shadow.at[base + end]) == race) {
      ++end;
    }
    atomicAdd(results.at[summary + race.x], end - cell);
    if (results.at[kFirstSweepWord + list] >= sweep.w) {
      continue;
    }
    const uint place = atomicAdd(results.at[kFirstSweepWord + list], 1u);
    if (place < sweep.w) {
      const uint run = lists + (list * sweep.w + place) * kRunWords;
      results.at[run] = region;
      results.at[run + 1u] = cell;
      results.at[run + 2u] = end - cell;
      results.at[run + 3u] = race.x;
      results.at[run + 4u] = race.y;
      results.at[run + 5u] = race.z;
    }
  }
}
