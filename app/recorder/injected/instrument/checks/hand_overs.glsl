// Recognises accesses that a fence and an atomic order after another invocation's, which then leave no mark.
//
// An invocation releases at an atomic write: what it did before its last fence, and what its workgroup did before the
// last barrier. It acquires at an atomic read, and its workgroup does at the next barrier. Each cell has a second one,
// which holds its last writer and reader, as 1 + the invocation in the dispatch and then its barriers and fences.

layout(constant_id = 7) const uint kGroupSize = 0u;  // zero if the shader hands nothing over

const uint kLastWriter = 0u;
const uint kLastReader = 2u;
const uint kUnmarkedFlags = 4u;

// A workgroup's releases: for each invocation its fences, and then these.
#define RELEASES(of, word) Words(parameter(kHandOverRow).xy).at[(of) * (kGroupSize + 2u) + (word)]
#define RELEASED_BARRIERS(of) RELEASES(of, kGroupSize)
#define ACQUIRED_AT(of) RELEASES(of, kGroupSize + 1u)  // inverted barriers

uint fences;
bool has_acquired;

void passFence() { ++fences; }

void release() {
  if (group < parameter(kHandOverRow).z) {
    atomicMax(RELEASES(group, thread), fences);
    atomicMax(RELEASED_BARRIERS(group), barriers);
    memoryBarrierBuffer();
  }
}

void acquire() {
  if (all(bvec2(!has_acquired, group < parameter(kHandOverRow).z))) {
    has_acquired = true;
    atomicMax(ACQUIRED_AT(group), ~barriers);
  }
}

const uint kInProgramOrder = 0u;
const uint kHandedOver = 1u;
const uint kUnordered = 2u;

uint orderAfter(const uvec2 cells, const uint cell, const uint word) {
  const uint who = atomicOr(CELL(word), 0u) - 1u;
  const uint when = atomicOr(CELL(word + 1u), 0u);
  const uint their_group = who / kGroupSize;
  if (who == ~0u || (their_group == group && (who % kGroupSize == thread || when >> 16 < barriers))) {
    return kInProgramOrder;
  }
  const bool released = atomicOr(RELEASED_BARRIERS(their_group), 0u) > when >> 16 ||
                        atomicOr(RELEASES(their_group, who % kGroupSize), 0u) > (when & 0xFFFFu);
  return released ? kHandedOver : kUnordered;
}

// Gives the flags to mark the cell with, or ~0 to leave it.
uint flagsAfterHandOver(const uvec2 cells, const uint first_cell, const uint flags) {
  const uvec4 room = parameter(kHandOverRow);
  if (group >= room.z) {
    return flags;
  }
  const uint held = atomicOr(Words(cells).at[first_cell * kCellWords + kGroupWord], 0u);
  const uint cell = first_cell + room.w;
  const uint unmarked = atomicOr(CELL(kUnmarkedFlags), 0u);
  const bool writes = (flags & kWrites) != 0u;
  uint order = kUnordered;
  if (has_acquired || ~atomicOr(ACQUIRED_AT(group), 0u) < barriers) {
    order = max(orderAfter(cells, cell, kLastWriter), writes ? orderAfter(cells, cell, kLastReader) : 0u);
  }
  const uint last = writes ? kLastWriter : kLastReader;
  atomicExchange(CELL(last), group * kGroupSize + thread + 1u);
  atomicExchange(CELL(last + 1u), barriers << 16 | min(fences, 0xFFFFu));

  const bool had_others = unmarked != 0u || (held != 0u && (held & (kGroupBits | kIsShared)) != groupClaim());
  if (order == kHandedOver || (order == kInProgramOrder && had_others)) {
    atomicOr(CELL(kUnmarkedFlags), flags);
    return ~0u;
  }
  const bool meets_unmarked = unmarked != 0u && isConflict(unmarked | flags | kIsShared);
  return meets_unmarked ? flags | unmarked | kIsShared : flags;
}
