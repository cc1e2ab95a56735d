#include "app/recorder/injected/layer/hazards/shadow_plan.h"

#include <algorithm>
#include <tuple>

#include "app/recorder/injected/instrument/shadow_layout.h"

namespace rollscope::hazards {
namespace {

namespace shadow = spirv::shadow;

constexpr std::uint64_t kMostTimedGroups = 4096;
constexpr std::uint64_t kMostListedRuns = 256;
constexpr std::uint64_t kMostCells = shadow::kLargestBufferBytes / 4;

static_assert(shadow::kNoRace == kRaceKinds && shadow::kWithinGroup == static_cast<int>(RaceKind::kWithinGroup));

struct MemorySpan {
  std::uint64_t memory;
  std::uint64_t begin;
  std::uint64_t end;
  std::uint32_t binding;
};

MemorySpan spanOf(const Commands& commands, const Dispatch& dispatch, std::uint32_t binding) {
  const BufferRange& range = dispatch.ranges[binding];
  const Buffer& buffer = commands.buffers[range.buffer];
  const std::uint64_t begin = buffer.memory_offset_bytes + range.offset_bytes;
  return {buffer.memory, begin, begin + range.size_bytes, binding};
}

// Sorts the runs and joins those that the sweep had to cut.
void joinRuns(std::vector<Conflict>& conflicts) {
  std::sort(conflicts.begin(), conflicts.end(),
            [](const Conflict& a, const Conflict& b) { return a.offset_bytes < b.offset_bytes; });
  std::vector<Conflict> joined;
  for (const Conflict& next : conflicts) {
    Conflict* last = joined.empty() ? nullptr : &joined.back();
    if (last != nullptr && last->offset_bytes + last->size_bytes == next.offset_bytes && last->kind == next.kind &&
        last->first_group == next.first_group && last->second_group == next.second_group) {
      last->size_bytes += next.size_bytes;
    } else {
      joined.push_back(next);
    }
  }
  conflicts = std::move(joined);
}

}  // namespace

ShadowPlan::ShadowPlan(const Commands& commands, const Dispatch& dispatch, std::uint32_t bytes_per_cell,
                       std::uint64_t group_count, bool timed)
    : bytes_per_cell_(bytes_per_cell), slots_(dispatch.ranges.size()) {
  if (timed) {
    timed_groups_ = group_count == 0 ? kMostTimedGroups : std::min(group_count, kMostTimedGroups);
  }
  const std::vector<spirv::BufferUse>& uses = commands.shaders[dispatch.shader].summary.buffers;
  std::vector<MemorySpan> spans;
  for (std::uint32_t binding = 0; binding < uses.size(); ++binding) {
    if (!uses[binding].uniform && dispatch.ranges[binding].size_bytes != 0) {
      spans.push_back(spanOf(commands, dispatch, binding));
    }
  }
  std::sort(spans.begin(), spans.end(), [](const MemorySpan& a, const MemorySpan& b) {
    return std::tie(a.memory, a.begin, a.binding) < std::tie(b.memory, b.begin, b.binding);
  });
  for (auto next = spans.begin(); next != spans.end();) {
    std::vector<std::uint32_t> bindings;
    std::uint32_t all_uses = 0;
    for (MemorySpan joined = *next; next != spans.end() && next->memory == joined.memory && next->begin < joined.end;
         ++next) {
      joined.end = std::max(joined.end, next->end);
      bindings.push_back(next->binding);
      all_uses |= uses[next->binding].uses;
    }
    // Memory that is only read, or only touched by atomics, cannot race.
    if ((all_uses & spirv::kAnyWrite) != 0 && (all_uses & (spirv::kRead | spirv::kWrite)) != 0) {
      addRegion(commands, dispatch, std::move(bindings));
    }
  }
  if (cell_count_ > kMostCells) {
    giveUp("its writable buffers are larger than the " + std::to_string(kMostCells * bytes_per_cell >> 20) +
           " MiB that can be shadowed");
  } else if (group_count > shadow::kMostGroups) {
    giveUp("it has more workgroups than the shadow can tell apart");
  }
}

void ShadowPlan::addRegion(const Commands& commands, const Dispatch& dispatch, std::vector<std::uint32_t> bindings) {
  const std::uint64_t begin = spanOf(commands, dispatch, bindings.front()).begin;
  BufferRange range = dispatch.ranges[bindings.front()];
  for (const std::uint32_t binding : bindings) {
    const MemorySpan span = spanOf(commands, dispatch, binding);
    range.size_bytes = std::max(range.size_bytes, span.end - begin);
    slots_[binding] = {static_cast<std::uint32_t>(cell_count_ + (span.begin - begin) / bytes_per_cell_),
                       static_cast<std::uint32_t>((span.end - span.begin) / bytes_per_cell_)};
  }
  const std::uint64_t cells = range.size_bytes / bytes_per_cell_;
  regions_.push_back(
      {{range, std::move(bindings)}, {static_cast<std::uint32_t>(cell_count_), static_cast<std::uint32_t>(cells)}});
  cell_count_ += cells;
}

void ShadowPlan::giveUp(std::string reason) {
  unchecked_reason_ = std::move(reason);
  std::fill(slots_.begin(), slots_.end(), Cells{});
  regions_.clear();
  cell_count_ = 0;
}

std::uint64_t ShadowPlan::shadowBytes() const { return cell_count_ * shadow::kCellBytes; }

std::uint32_t ShadowPlan::sweepWord() const { return shadow::kFirstClockWord + 2 * timed_groups_; }

std::uint32_t ShadowPlan::runsPerList() const { return std::min(cell_count_, kMostListedRuns); }

std::uint64_t ShadowPlan::resultBytes() const {
  return 4 * (sweepWord() + shadow::kRunLists + regions_.size() * shadow::kRegionWords +
              shadow::kRunLists * runsPerList() * shadow::kRunWords);
}

std::uint32_t ShadowPlan::largestRegionCells() const {
  std::uint32_t largest = 0;
  for (const PlannedRegion& planned : regions_) {
    largest = std::max(largest, planned.cells.count);
  }
  return largest;
}

std::vector<std::uint32_t> ShadowPlan::controlBlock(std::uint64_t shadow_address, std::uint64_t results_address,
                                                    std::uint32_t first_group) const {
  std::vector<std::uint32_t> words;
  const auto add_row = [&](std::uint64_t pair, std::uint32_t third, std::uint32_t fourth) {
    words.insert(words.end(),
                 {static_cast<std::uint32_t>(pair), static_cast<std::uint32_t>(pair >> 32), third, fourth});
  };
  add_row(results_address, timed_groups_, first_group);
  add_row(shadow_address, sweepWord(), runsPerList());
  add_row(shadow::kFirstSlotRow + slots_.size() + 1, 0, 0);
  for (const Cells& slot : slots_) {
    add_row(shadow_address + std::uint64_t{slot.first} * shadow::kCellBytes, slot.count, 0);
  }
  add_row(shadow_address, 0, 0);
  for (const PlannedRegion& planned : regions_) {
    add_row(std::uint64_t{planned.cells.count} << 32 | planned.cells.first, 0, 0);
  }
  return words;
}

void ShadowPlan::moveBuffers(std::uint32_t first_buffer) {
  for (PlannedRegion& planned : regions_) {
    planned.region.range.buffer += first_buffer;
  }
}

Check ShadowPlan::decode(Words results, double nanoseconds_per_tick) const {
  Check check{unchecked_reason_};
  if (results.empty()) {
    return check;
  }
  check.sites_run = results[shadow::kSitesRunWord];
  check.too_many_barriers = (results[shadow::kLimitsWord] & shadow::kTooManyBarriers) != 0;
  if ((results[shadow::kLimitsWord] & shadow::kLoopsWereCut) != 0) {
    check.unchecked_reason =
        "the driver cut its loops short, as lavapipe does after 65,535 passes, so its results may be wrong too";
  }
  check.group_count = results[shadow::kGroupCountWord];
  decodeClocks(results, nanoseconds_per_tick, check);
  decodeRegions(results.subspan(sweepWord()), check);
  return check;
}

// The clock has 32 bits, so times are taken as signed distances from the first workgroup's start.
void ShadowPlan::decodeClocks(Words results, double nanoseconds_per_tick, Check& check) const {
  const Words clocks = results.subspan(shadow::kFirstClockWord, 2 * std::min(timed_groups_, check.group_count));
  const auto ticks = [&](std::uint32_t time) -> std::int64_t { return static_cast<std::int32_t>(time - ~clocks[0]); };
  const auto is_sound = [&](std::size_t at) { return clocks[at] != 0 && ticks(~clocks[at]) <= ticks(clocks[at + 1]); };
  std::int64_t earliest = 0;
  for (std::size_t at = 0; at < clocks.size(); at += 2) {
    earliest = is_sound(at) ? std::min(earliest, ticks(~clocks[at])) : earliest;
  }
  const auto nanoseconds = [&](std::uint32_t time) {
    return static_cast<std::uint64_t>(static_cast<double>(ticks(time) - earliest) * nanoseconds_per_tick);
  };
  for (std::size_t at = 0; at < clocks.size(); at += 2) {
    check.group_start_ns.push_back(is_sound(at) ? nanoseconds(~clocks[at]) : 0);
    check.group_end_ns.push_back(is_sound(at) ? nanoseconds(clocks[at + 1]) : 0);
  }
}

void ShadowPlan::decodeRegions(Words sweep, Check& check) const {
  const Words lists = sweep.subspan(shadow::kRunLists + regions_.size() * shadow::kRegionWords);
  std::vector<std::vector<Conflict>> conflicts(regions_.size());
  for (std::uint32_t list = 0; list < shadow::kRunLists; ++list) {
    for (std::uint32_t place = 0; place < std::min(sweep[list], runsPerList()); ++place) {
      const Words run = lists.subspan((list * runsPerList() + place) * shadow::kRunWords);
      if (run[0] < conflicts.size()) {
        conflicts[run[0]].push_back({static_cast<RaceKind>(run[3]), std::uint64_t{run[1]} * bytes_per_cell_,
                                     std::uint64_t{run[2]} * bytes_per_cell_, run[4], run[5]});
      }
    }
  }
  for (std::size_t index = 0; index < regions_.size(); ++index) {
    const Words summary = sweep.subspan(shadow::kRunLists + index * shadow::kRegionWords, shadow::kRegionWords);
    const Words counts = summary.first(kRaceKinds);
    if (*std::max_element(counts.begin(), counts.end()) == 0) {
      continue;
    }
    Region& region = check.regions.emplace_back(regions_[index].region);
    for (const std::uint64_t cells : counts) {
      region.racing_bytes.push_back(cells * bytes_per_cell_);
    }
    const Words strips = summary.subspan(kRaceKinds);
    region.strip_between.assign(strips.begin(), strips.begin() + shadow::kStripWords);
    region.strip_within.assign(strips.begin() + shadow::kStripWords, strips.end());
    region.conflicts = std::move(conflicts[index]);
    joinRuns(region.conflicts);
  }
}

}  // namespace rollscope::hazards
