// Marks a cell of the shadow memory of result_layout.h for one access.

layout(constant_id = 4) const uint kHasBarriers = 0u;
layout(constant_id = 5) const uint kHasSubgroupBarriers = 0u;
layout(constant_id = 6) const uint kWeakSpaces = 0u;  // a bit for each Space that some barrier leaves out

const uint kFlagBits = 15u;
const uint kWrites = kWasWritten | kWasWrittenAtomically;
const uint kGroupBits = ~0u << kGroupShift;
const uint kBarrierBits = ~0u << kBarrierShift;
const uint kLaneEpochShift = 11u;
const uint kLaneEpochBits = ~0u << kLaneEpochShift;
const uint kSubgroupBarrierBits = 9u;  // in a lane's epoch, if there are workgroup barriers to count too
const uint kLastWitness = 1u << 31;

uint group;
uint thread;
uint thread_claim;  // of the subgroup, if there are subgroup barriers
uint lane_claim;
uint barriers;
uvec4 covering_barriers;  // by Space
uint subgroup_barriers;   // since the last workgroup barrier

#define CELL(word) Words(cells).at[cell * kCellWords + (word)]

uint groupClaim() { return min(group + 1u, kMostGroups) << kGroupShift; }
uint sharedIf(const bool is_other) { return mix(0u, kIsShared, is_other); }

bool isConflict(const uint flags) {
  const uint mixed = kWasRead | kWasWrittenAtomically;
  return all(bvec2((flags & kIsShared) != 0u, any(bvec2((flags & kWasWritten) != 0u, (flags & mixed) == mixed))));
}

// Words only gain flags, so even a stale value from a cache can show that there is nothing to add.
bool addsTo(const uint seen, const uint claim_bits, const uint claim, const uint flags) {
  return ((flags | sharedIf((seen & claim_bits) != claim)) & ~seen) != 0u;
}

// Gives the word as it was. With `must_be_fresh`, `seen` is not trusted for that.
uint claimForGroup(const uvec2 cells, const uint cell, const uint seen, const uint flags, const uint witness,
                   const bool must_be_fresh) {
  uint before = seen;
  if (any(bvec2(must_be_fresh, addsTo(seen, kGroupBits, groupClaim(), flags)))) {
    if (seen == 0u) {
      before = atomicCompSwap(CELL(kGroupWord), 0u, groupClaim() | (flags & ~kIsShared));
    }
    const bool is_other = all(bvec2(before != 0u, (before & kGroupBits) != groupClaim()));
    if (before != 0u) {
      before = atomicOr(CELL(kGroupWord), flags | sharedIf(is_other));
    }
    atomicMax(CELL(mix(kFirstGroupWitness, kOtherGroupWitness, is_other)), witness);
    if (is_other) {
      atomicMax(CELL(kOtherGroupWord), witness >> kRankShift << kRankShift | groupClaim() >> kGroupShift);
    }
  }
  return before;
}

// The same between invocations, except that each barrier starts afresh: the epoch is in the top bits, so an atomic
// maximum drops an older claim and keeps a current one. Gives the word as it was, or ~0 if there was nothing to add.
uint claimInEpoch(const uvec2 cells, const uint cell, const uint word, const uint seen, const uint epoch_bits,
                  const uint epoch, const uint claim, const uint flags) {
  const uint claim_bits = ~epoch_bits & ~kFlagBits;
  uint before = mix(~0u, seen, addsTo(seen, claim_bits, claim, flags));
  if (seen <= epoch) {
    if ((kHasBarriers | kHasSubgroupBarriers) != 0u) {
      atomicMax(CELL(word), epoch);
    }
    before = atomicCompSwap(CELL(word), epoch, epoch | claim | flags);
  }
  if (all(bvec2(before != epoch, (before & epoch_bits) == epoch))) {
    before = atomicOr(CELL(word), flags | sharedIf((before & claim_bits) != claim));
  }
  return before;
}

// The epoch of the thread word goes to its end, so that the witnesses stay as they are.
void noteRace(const uvec2 cells, const uint cell, const uint kind) {
  atomicOr(CELL(kGroupWord), kind);
  if (kind == kRacesInGroup) {
    atomicOr(CELL(kThreadWord), kBarrierBits);
  }
}

// A barrier that leaves this memory out keeps a write after a read, but does not publish a write.
void checkLastWriter(const uvec2 cells, const uint cell, const uint flags, const uint witness, const uint space) {
  const uint nobody = covering_barriers[space] << kBarrierShift;
  const uint self = nobody | thread_claim;
  const uint writer = atomicMax(CELL(kWriterWord), mix(0u, self, (flags & kWasWritten) != 0u));
  if (all(bvec2(writer > nobody, writer != self))) {
    noteRace(cells, cell, kCrossesWeakBarrier);
    atomicMax(CELL(kOtherThreadWitness), kLastWitness | witness);
  }
}

void claimForThread(const uvec2 cells, const uint cell, const uint seen, const uint flags, const uint witness,
                    const uint space) {
  const uint epoch = min(barriers, kMostBarriers) << kBarrierShift;
  const uint before = claimInEpoch(cells, cell, kThreadWord, seen, kBarrierBits, epoch, thread_claim, flags);
  if (all(bvec3((before & kBarrierBits) == epoch, barriers < kMostBarriers, !isConflict(before)))) {
    const bool is_other = all(bvec2(before != epoch, (before & ~kBarrierBits & ~kFlagBits) != thread_claim));
    const bool races = isConflict(before | flags | sharedIf(is_other));
    if (is_other) {
      // An earlier reader may come late, and must not replace the access that made the race.
      const uint replaced = atomicExchange(CELL(kOtherThreadWitness), mix(0u, kLastWitness, races) | witness);
      if (all(bvec2(replaced >= kLastWitness, !races))) {
        atomicMax(CELL(kOtherThreadWitness), replaced);
      }
    } else if (all(bvec2(kHasSubgroupBarriers == 0u, (before & kWasWritten) == 0u))) {
      CELL(kFirstThreadWitness) = witness;
    }
    if (races) {
      noteRace(cells, cell, kRacesInGroup);
    } else if ((kWeakSpaces >> space & 1u) != 0u) {
      checkLastWriter(cells, cell, flags, witness, space);
    }
  }
}

// The last epoch stands for all that do not fit.
uint laneEpoch() {
  const uint last = kLaneEpochBits >> kLaneEpochShift;
  const bool fits = any(bvec2(kHasBarriers == 0u, subgroup_barriers >> kSubgroupBarrierBits == 0u));
  return mix(last, min((barriers << kSubgroupBarrierBits) + subgroup_barriers, last), fits) << kLaneEpochShift;
}

void claimForLane(const uvec2 cells, const uint cell, const uint flags, const uint witness) {
  const uint epoch = laneEpoch();
  if (epoch == kLaneEpochBits) {
    RESULTS[kTooManyBarriersWord] = 1u;
    return;
  }
  const uint before = claimInEpoch(cells, cell, kLaneWord, CELL(kLaneWord), kLaneEpochBits, epoch, lane_claim, flags);
  const bool is_other = all(bvec2(before != epoch, (before & ~kLaneEpochBits & ~kFlagBits) != lane_claim));
  if (all(bvec2((before & kLaneEpochBits) == epoch, isConflict(before | flags | sharedIf(is_other))))) {
    noteRace(cells, cell, kRacesInGroup);
    atomicMax(CELL(kOtherThreadWitness), kLastWitness | witness);
  }
}
