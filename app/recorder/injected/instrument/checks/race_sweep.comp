#version 450
#extension GL_GOOGLE_include_directive : require

// Runs after a checked dispatch and boils its shadow memory down to counts, strips, runs and pairs of sites.
// It has no descriptors or push constants, so it disturbs none of the program's. Workgroup row Y takes region Y.

#include "control.glsl"
#include "result_layout.h"

layout(local_size_x = kSweepGroupSize) in;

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

// Keeps the first example of each pair of sites. A side is a workgroup and a witness.
void notePair(const uint region, const uint cell, const uint kind, const uvec2 first, const uvec2 other) {
  const uvec2 sites = uvec2(first.y, other.y) >> kWitnessSiteShift & kMostSites;
  const uint key = max(sites.x, sites.y) << 16 | min(sites.x, sites.y);
  [[dont_unroll]] for (uint place = 0u; place < kPairsOfAList && key != 0u; ++place) {
    const uint pair = kFirstPairWord + (min(kind, kWithinGroup) * kPairsOfAList + place) * kPairWords;
    uint held = RESULTS[pair];
    if (held == 0u) {
      held = atomicCompSwap(RESULTS[pair], 0u, key);
    }
    if (held == 0u) {
      RESULTS[pair + 1u] = region;
      RESULTS[pair + 2u] = cell;
      RESULTS[pair + 3u] = kind;
      RESULTS[pair + 4u] = first.x;
      RESULTS[pair + 5u] = first.y;
      RESULTS[pair + 6u] = other.x;
      RESULTS[pair + 7u] = other.y;
    }
    if (held == 0u || held == key) {
      break;
    }
  }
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
  Words results = Words(header.xy);
  const uint summaries = kFirstSweepWord + kRunLists;
  const uint summary = summaries + region * kRegionWords;
  const uint lists = summaries + gl_NumWorkGroups.y * kRegionWords;
  const uint strip_bits = kStripWords * 32u;

  for (uint cell = gl_GlobalInvocationID.x; cell < cell_count; cell += gl_NumWorkGroups.x * kSweepGroupSize) {
    const uvec3 race = raceIn(shadow.at[2u * (base + cell)]);
    if (race.x == kNoRace) {
      continue;
    }
    const uint holder = (shadow.at[2u * (base + cell)][kGroupWord] >> kGroupShift) - 1u;
    const uvec4 witnesses = shadow.at[2u * (base + cell) + 1u];
    const uint first = race.x == kWithinGroup ? control.at[header.z + kWitnessRow].x : kFirstGroupWitness;
    const uint other = race.x == kBetweenGroups ? kOtherGroupWitness : kOtherThreadWitness;
    notePair(region, cell, race.x, uvec2(holder, witnesses[first % 4u]),
             uvec2(race.y + race.z - holder, witnesses[other % 4u]));

    const uint list = min(race.x, kWithinGroup);
    const uint bit = min(uint(float(cell) * (float(strip_bits) / float(cell_count))), strip_bits - 1u);
    const uint strip_word = summary + kNoRace + list * kStripWords + bit / 32u;
    if ((results.at[strip_word] & (1u << (bit % 32u))) == 0u) {
      atomicOr(results.at[strip_word], 1u << (bit % 32u));
    }
    if (cell % kLongestRun != 0u && raceIn(shadow.at[2u * (base + cell - 1u)]) == race) {
      continue;
    }
    uint end = cell + 1u;
    while (end % kLongestRun != 0u && end < cell_count && raceIn(shadow.at[2u * (base + end)]) == race) {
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
