// The memory that the checks' code in a shader, the sweep and their readers share. This file is both C++ and GLSL,
// which has no `#pragma once`.
#ifndef ROLLSCOPE_RESULT_LAYOUT_H
#define ROLLSCOPE_RESULT_LAYOUT_H

#ifdef __cplusplus
#include <cstdint>
#define SHADOW_CONSTANT inline constexpr std::uint32_t
namespace rollscope::spirv::shadow {
#else
#define SHADOW_CONSTANT const uint
#endif

// The table of faults, with an entry for each key.
SHADOW_CONSTANT kFaultKey = 0u;
SHADOW_CONSTANT kFaultGroup = 1u;  // 1 + that of the example
SHADOW_CONSTANT kFaultThread = 2u;
SHADOW_CONSTANT kFaultValue = 3u;
SHADOW_CONSTANT kFaultLimit = 4u;
SHADOW_CONSTANT kFaultCountInGroup = 5u;
SHADOW_CONSTANT kFaultCountElsewhere = 6u;
SHADOW_CONSTANT kFaultWords = 7u;
SHADOW_CONSTANT kFaultTableWords = 16u * kFaultWords;

// Each word, texel or shared scalar has a cell of eight words, zeroed before the dispatch. The first access claims
// a word of the cell and later ones only add flags, so the outcome does not depend on the order of accesses.
SHADOW_CONSTANT kCellWords = 8u;
SHADOW_CONSTANT kGroupWord = 0u;       // flags, and above them 1 + the first workgroup to come
SHADOW_CONSTANT kThreadWord = 1u;      // flags, 1 + the first invocation to come, and the barriers passed
SHADOW_CONSTANT kWriterWord = 2u;      // 1 + the last invocation to write, and the barriers that covered this memory
SHADOW_CONSTANT kOtherGroupWord = 3u;  // 1 + a second workgroup, by preference one that wrote
// Witnesses, one for each side of a claim.
SHADOW_CONSTANT kFirstGroupWitness = 4u;
SHADOW_CONSTANT kOtherGroupWitness = 5u;
SHADOW_CONSTANT kFirstThreadWitness = 6u;
SHADOW_CONSTANT kOtherThreadWitness = 7u;
// With subgroup barriers the thread word tells subgroups apart, and this one their invocations, in a witness's place.
SHADOW_CONSTANT kLaneWord = kFirstThreadWitness;

// A witness has its invocation, above that 1 + its site, and above that its rank.
SHADOW_CONSTANT kWitnessSiteShift = 12u;
SHADOW_CONSTANT kMostSites = 0xFFFFu;
SHADOW_CONSTANT kRankShift = 28u;

SHADOW_CONSTANT kWasRead = 1u;
SHADOW_CONSTANT kWasWritten = 2u;
SHADOW_CONSTANT kWasWrittenAtomically = 4u;
SHADOW_CONSTANT kIsShared = 8u;
SHADOW_CONSTANT kRacesInGroup = 16u;        // in the group word only
SHADOW_CONSTANT kCrossesWeakBarrier = 32u;  // likewise
SHADOW_CONSTANT kGroupShift = 6u;
SHADOW_CONSTANT kMostGroups = (1u << (32u - kGroupShift)) - 1u;
SHADOW_CONSTANT kThreadShift = 4u;
SHADOW_CONSTANT kBarrierShift = 16u;
SHADOW_CONSTANT kMostBarriers = 0xFFFFu;

// What a site says of itself, in one constant: its flags, these, its Space, and 1 + its index.
SHADOW_CONSTANT kNeedsValue = 8u;  // it reads shared memory, which something must have written
SHADOW_CONSTANT kMayBeHandedOver = 16u;
SHADOW_CONSTANT kSpaceShift = 8u;
SHADOW_CONSTANT kSharedSpace = 3u;
SHADOW_CONSTANT kSiteShift = 16u;

// The queue of touch_queue.h. An entry has its slot, and above that its number of cells.
SHADOW_CONSTANT kQueueEntries = 32u;
SHADOW_CONSTANT kQueuedCountShift = 9u;
SHADOW_CONSTANT kMostQueuedCells = ~0u >> kQueuedCountShift;

// The parameters. Each slot has the address of its cells (two words), their number, and for shared memory the
// workgroups that have so many each. There is a slot for each of the shader's buffers, an empty one, and one for each
// addressed buffer. Then each of those has a row with its address and size, and each region its first cell and count.
SHADOW_CONSTANT kSweepRow = 0u;      // the shadow's address (two words), the row of the first region, runs to list
SHADOW_CONSTANT kAddressesRow = 1u;  // the empty slot, the addressed buffers, the result word of their first reach
SHADOW_CONSTANT kHandOverRow = 2u;   // the address of the releases, the workgroups that have any, the shadow's cells
SHADOW_CONSTANT kWitnessRow = 3u;    // which witness stands for the first invocation
SHADOW_CONSTANT kFirstSlotRow = 4u;
SHADOW_CONSTANT kMostSlots = 128u;

// An addressed buffer has so many reaches for reading sites, and as many for writing ones. Each is the first byte,
// inverted, and the end.
SHADOW_CONSTANT kReachesOfAKind = 8u;
SHADOW_CONSTANT kReachWords = 4u * kReachesOfAKind;

// The results. After the faults there are two tables of pairs (races between workgroups, and the rest), the lengths of
// two such lists of runs, a summary of each region, the lists, and the reaches.
SHADOW_CONSTANT kTooManyBarriersWord = kFaultTableWords;
SHADOW_CONSTANT kFirstPairWord = kTooManyBarriersWord + 1u;
SHADOW_CONSTANT kPairWords = 8u;  // a key, region, cell, kind, and two workgroups with a witness each
SHADOW_CONSTANT kPairsOfAList = 16u;
SHADOW_CONSTANT kFirstSweepWord = kFirstPairWord + 2u * kPairsOfAList * kPairWords;
SHADOW_CONSTANT kBetweenGroups = 0u;
SHADOW_CONSTANT kWithinGroup = 1u;
SHADOW_CONSTANT kAcrossWeakBarrier = 2u;
SHADOW_CONSTANT kNoRace = 3u;
SHADOW_CONSTANT kRunLists = 2u;
SHADOW_CONSTANT kStripWords = 32u;                                 // a bit for each 1/1024 of a region
SHADOW_CONSTANT kRegionWords = kNoRace + kRunLists * kStripWords;  // the cells of each kind, and a strip for each list
SHADOW_CONSTANT kRunWords = 6u;  // region, first cell, cells, kind, and two workgroups
SHADOW_CONSTANT kSweepGroupSize = 128u;

#ifdef __cplusplus
}  // namespace rollscope::spirv::shadow
#endif

#endif
