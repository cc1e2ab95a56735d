#version 450
#extension GL_GOOGLE_include_directive : require
#include "faults.glsl"

#include "claims.glsl"
#include "hand_overs.glsl"

uvec4 queue[kQueueEntries];  // the arguments of touchMany()
uint queued;

// `party` is the invocation, or its subgroup if there are subgroup barriers.
void beginShadow(const uint own_group, const uint own_thread, const uint party, const uint lane) {
  beginFaults();
  group = own_group;
  thread = own_thread;
  thread_claim = (party + 1u) << kThreadShift;
  lane_claim = (lane % 127u + 1u) << kThreadShift;
  barriers = subgroup_barriers = fences = queued = 0u;
  covering_barriers = uvec4(0u);
  has_acquired = false;
}

void passBarrier(const uint covered_spaces) {
  ++barriers;
  covering_barriers += uvec4(covered_spaces) >> uvec4(0u, 1u, 2u, 3u) & 1u;
  subgroup_barriers = 0u;
}

void passSubgroupBarrier() { ++subgroup_barriers; }

void endShadow() {
  if (barriers >= kMostBarriers) {
    RESULTS[kTooManyBarriersWord] = 1u;
  }
  reportFault(group, thread);
}

// Where `site` is a constant, the driver drops what does not apply to it.
void touch(const uint slot_index, const uint index, const uint site, const uint fault_key) {
  const uvec4 slot = parameter(kFirstSlotRow + slot_index);
  const uint space = site >> kSpaceShift & 3u;
  if (any(bvec2(index >= slot.z, all(bvec2(space == kSharedSpace, group >= slot.w))))) {
    return;
  }
  const uint cell = index + mix(0u, group * slot.z, space == kSharedSpace);
  const uint own_flags = site & (kWasRead | kWrites);
  uint flags = own_flags;
  if (all(bvec2(kGroupSize != 0u, (site & kMayBeHandedOver) != 0u))) {
    flags = flagsAfterHandOver(slot.xy, cell, own_flags);
  }
  if (flags != ~0u) {
    const uint rank = mix(own_flags, 7u, (own_flags & kWasWritten) != 0u);
    const uint witness = rank << kRankShift | site >> kSiteShift << kWitnessSiteShift | thread;
    const uvec4 seen = Rows(slot.xy).at[2u * cell];
    const bool may_lack_value = all(bvec2((site & kNeedsValue) != 0u, (seen[kGroupWord] & kWrites) == 0u));
    const uint before = claimForGroup(slot.xy, cell, seen[kGroupWord], flags, witness, may_lack_value);
    noteFault(all(bvec2(may_lack_value, (before & kWrites) == 0u)), fault_key, index, 0u);
    claimForThread(slot.xy, cell, seen[kThreadWord], own_flags, witness, space);
    if (kHasSubgroupBarriers != 0u) {
      claimForLane(slot.xy, cell, own_flags, witness);
    }
  }
}

void touchMany(const uint slot_index, const uint index, const uint site, const uint fault_key, const uint count) {
  [[dont_unroll]] for (uint next = 0u; next < count; ++next) {
    touch(slot_index, index + next, site, fault_key);
  }
}

void enqueue(const uint slot_index, const uint index, const uint site, const uint fault_key, const uint count) {
  queue[queued++] = uvec4(count << kQueuedCountShift | slot_index, index, site, fault_key);
}

// It is one loop, since lavapipe rations passes.
void drain() {
  uint next = 0u;
  [[dont_unroll]] for (uint at = 0u; at < queued;) {
    const uvec4 entry = queue[at];
    touch(entry.x % (1u << kQueuedCountShift), entry.y + next, entry.z, entry.w);
    const bool is_last = ++next >= entry.x >> kQueuedCountShift;
    at += uint(is_last);
    next = mix(next, 0u, is_last);
  }
  queued = 0u;
}

uint texelIndex(const uvec3 at, const uvec3 size) {
  return mix(~0u, at.x + size.x * (at.y + size.y * at.z), all(lessThan(at, size)));
}

// Gives the slot of the buffer that holds the address, and the offset in it. It notes that the site reached so far.
uvec2 locate(const uvec2 address, const uint bytes, const uint reach, const uint fault_key) {
  const uvec4 table = parameter(kAddressesRow);
  const uint first_row = kFirstSlotRow + table.x + 1u + table.y;
  uint found = 0u;
  for (uint end = table.y; found + 1u < end;) {
    const uint middle = (found + end) / 2u;
    const uvec2 start = parameter(first_row + middle).xy;
    const bool is_before = mix(address.y < start.y, address.x < start.x, address.y == start.y);
    end = mix(end, middle, is_before);
    found = mix(middle, found, is_before);
  }
  const uvec4 row = parameter(first_row + found);
  const uint offset = address.x - row.x;
  const bool is_near = address.y - row.y == uint(address.x < row.x);
  const bool is_inside = all(bvec4(table.y != 0u, is_near, offset < row.z, bytes <= row.z - offset));
  noteFault(!is_inside, fault_key, address.x, address.y);
  if (is_inside) {
    const uint word = table.z + found * kReachWords + 2u * reach;
    if (any(bvec2(~offset > RESULTS[word], offset + bytes > RESULTS[word + 1u]))) {
      atomicMax(RESULTS[word], ~offset);
      atomicMax(RESULTS[word + 1u], offset + bytes);
    }
  }
  return uvec2(table.x + mix(0u, 1u + found, is_inside), offset);
}

void main() {}
