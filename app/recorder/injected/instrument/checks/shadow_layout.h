// The memory that the race check's code in a shader, its sweep and its reader share. This file is both C++ and GLSL,
// which has no `#pragma once`.
#ifndef ROLLSCOPE_SHADOW_LAYOUT_H
#define ROLLSCOPE_SHADOW_LAYOUT_H

#ifdef __cplusplus
#include <cstdint>
#define SHADOW_CONSTANT inline constexpr std::uint32_t
namespace rollscope::spirv::shadow {
#else
#define SHADOW_CONSTANT const uint
#endif

// Each word of a checked buffer has a cell of four words, zeroed before the dispatch. The first access claims
// a word of the cell and later ones only add flags, so the outcome does not depend on the order of accesses.
SHADOW_CONSTANT kCellBytes = 16u;
SHADOW_CONSTANT kGroupWord = 0u;       // flags, and above them 1 + the first workgroup to come
SHADOW_CONSTANT kThreadWord = 1u;      // flags, 1 + the first invocation to come, and the barriers passed
SHADOW_CONSTANT kWriterWord = 2u;      // 1 + the last invocation to write, and the buffer barriers passed
SHADOW_CONSTANT kOtherGroupWord = 3u;  // 1 + a second workgroup, by preference one that wrote

SHADOW_CONSTANT kWasRead = 1u;
SHADOW_CONSTANT kWasWritten = 2u;
SHADOW_CONSTANT kWasWrittenAtomically = 4u;
SHADOW_CONSTANT kIsShared = 8u;
SHADOW_CONSTANT kRacesInGroup = 16u;        // in the group word only
SHADOW_CONSTANT kCrossesWeakBarrier = 32u;  // likewise
SHADOW_CONSTANT kGroupShift = 6u;
SHADOW_CONSTANT kMostGroups = (1u << (32u - kGroupShift)) - 1u;
SHADOW_CONSTANT kOtherGroupRankShift = 28u;
SHADOW_CONSTANT kThreadShift = 4u;
SHADOW_CONSTANT kBarrierShift = 16u;
SHADOW_CONSTANT kMostBarriers = 0xFFFFu;

// The parameters. A slot for each of the shader's buffers, and an empty one, has the address of its cells (two words)
// and their number. A row for each region follows, with its first cell and their number.
SHADOW_CONSTANT kSweepRow = 0u;  // the shadow's address (two words), the row of the first region, runs to list
SHADOW_CONSTANT kFirstSlotRow = 1u;
SHADOW_CONSTANT kMostSlots = 128u;

// The results. The sweep's are the lengths of two lists of runs (races between workgroups, and the rest), a summary of
// each region, and then the lists.
SHADOW_CONSTANT kTooManyBarriersWord = 0u;
SHADOW_CONSTANT kFirstSweepWord = 1u;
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
