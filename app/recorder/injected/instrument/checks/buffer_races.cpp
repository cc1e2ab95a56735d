#include <algorithm>
#include <bit>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "app/recorder/injected/instrument/checks/shadow_layout.h"
#include "app/recorder/injected/instrument/rewriter.h"
#include "buffer_races.comp.h"

// Proves races in storage buffers. Each access marks the shadow memory of shadow_layout.h, which buffer_races.comp
// then sweeps for conflicts.
namespace rollscope::spirv {
namespace {

// Drivers inline every call, and lavapipe's compile time grows with the square of their number. So a shader
// that touches more cells than this walks its vectors and structures in loops.
constexpr std::uint32_t kMostUnrolledCells = 20;

constexpr std::uint64_t kMostListedRuns = 256;
constexpr std::uint64_t kMostCells = kLargestBufferBytes / 4;
constexpr std::uint32_t kMostSweepGroups = 16384;

constexpr std::uint32_t kGroupBits = ~0U << shadow::kGroupShift;
constexpr std::uint32_t kBarrierBits = ~0U << shadow::kBarrierShift;
constexpr std::uint32_t kThreadBits = ~kBarrierBits & (~0U << shadow::kThreadShift);

static_assert(shadow::kNoRace == hazards::kRaceKinds &&
              shadow::kWithinGroup == static_cast<int>(hazards::RaceKind::kWithinGroup));

// The flags that an access adds to a word which holds `holder` in its claim bits.
Id flagsToAdd(Code& code, Id flags, Id holder, Id claim) {
  return code.bitOr(flags, code.select(code.equal(holder, claim), code.number(0), code.number(shadow::kIsShared)));
}

// Words only gain flags, so even a stale value from a cache can show that there is nothing to add.
Id wouldChange(Code& code, Id seen, std::uint32_t claim_bits, Id flags, Id claim) {
  const Id wanted = flagsToAdd(code, flags, code.mask(seen, claim_bits), claim);
  return code.differ(code.bitOr(seen, wanted), seen);
}

Id isConflict(Code& code, Id flags) {
  return code.either(code.hasAll(flags, shadow::kIsShared | shadow::kWasWritten),
                     code.hasAll(flags, shadow::kIsShared | shadow::kWasRead | shadow::kWasWrittenAtomically));
}

// Emits the code that keeps the shadow memory.
class ShadowCode {
 public:
  explicit ShadowCode(Rewriter& shader) : shader_(shader) {}

  // Gives the bytes of a buffer that one cell stands for: less than a word if the shader touches parts of words.
  Result<std::uint32_t> emit() {
    survey();
    if (const Status planned = planSites(); !planned) {
      return fail(planned.error());
    }
    for (const Touch& touch : touches_) {
      emit(touch);
      if (const Status room = shader_.hasRoom(); !room) {
        return fail(room.error());
      }
    }
    countBarriers();
    emitClaims();
    emitFunctions();
    return bytes_per_cell_;
  }

 private:
  struct Touch {
    const AccessSite* site;
    Address address;
    std::vector<ByteRun> runs;
  };

  struct Access {
    Id cells;
    Id index;
    Id flags;
    Id seen;  // the cell, read without atomics
  };

  bool isWorkgroupBarrier(const Instruction& instruction) const {
    return instruction.op() == Op::OpControlBarrier &&
           shader_.module.constant(instruction[1]) != word(spv::Scope::Subgroup);
  }

  bool isWorkgroupFence(const Instruction& instruction) const {
    return instruction.op() == Op::OpMemoryBarrier &&
           shader_.module.constant(instruction[1]) != word(spv::Scope::Subgroup) &&
           coversBuffers(shader_.module, instruction[2]);
  }

  // GLSL pairs barrier() with a separate fence, which only the writers need to execute. So a fence anywhere
  // counts for every barrier.
  bool ordersBuffers(const Instruction& barrier) const {
    return has_fence_ || coversBuffers(shader_.module, barrier[3]);
  }

  void survey() {
    for (const Instruction* instruction : shader_.instructions()) {
      has_fence_ |= isWorkgroupFence(*instruction);
      has_barriers_ |= isWorkgroupBarrier(*instruction);
      has_weak_barriers_ |= isWorkgroupBarrier(*instruction) && !ordersBuffers(*instruction);
      noteOperands(*instruction);
    }
    has_weak_barriers_ &= !has_fence_;
  }

  // Compilers load a whole vector to use a swizzle of it, which would make a race of v.xy against v.zw.
  // A literal that happens to equal an id only makes the load count in full.
  void noteOperands(const Instruction& instruction) {
    const Op op = instruction.op();
    if (op == Op::OpCompositeExtract && instruction[4] < 32) {
      components_used_[instruction[3]] |= 1U << instruction[4];
    } else if (op == Op::OpVectorShuffle && instruction[3] == instruction[4]) {
      const std::uint32_t size = shader_.module.definition(shader_.module.definition(instruction[3]).type)[3];
      for (const std::uint32_t component : instruction.from(5)) {
        components_used_[instruction[3]] |= component < std::min(size, 32U) ? 1U << component : ~0U;
      }
    } else if (op != Op::OpLine) {
      for (const Id operand : instruction.from(instruction.type != 0 ? 3 : 1)) {
        components_used_[operand] = ~0U;
      }
    }
  }

  Result<std::vector<ByteRun>> bytesTouched(const AccessSite& site, const LaidOutType& type) const {
    auto runs = bytesOf(shader_.module, type);
    const auto used = components_used_.find(site.instruction->result);
    const Instruction& vector = shader_.module.definition(type.type);
    if (!runs || site.instruction->op() != Op::OpLoad || vector.op() != Op::OpTypeVector || vector[3] > 4 ||
        used == components_used_.end() || runs->size() != 1) {
      return runs;
    }
    const std::uint32_t size = runs->front().size / vector[3];
    runs->clear();
    for (std::uint32_t component = 0; component < vector[3]; ++component) {
      if ((used->second >> component & 1) != 0) {
        appendRun(*runs, {component * size, size});
      }
    }
    return runs;
  }

  Status planSites() {
    const std::vector<BufferUse>& buffers = shader_.accesses.summary.buffers;
    if (buffers.size() >= shadow::kMostSlots) {
      return fail("it uses " + std::to_string(buffers.size()) + " buffers, more than the checker's limit");
    }
    for (const AccessSite& site : shader_.accesses.sites) {
      if (std::all_of(site.buffers.begin(), site.buffers.end(), [&](auto index) { return buffers[index].uniform; })) {
        continue;
      }
      if (!site.known_extent) {
        return fail("it loads or stores cooperative matrices");
      }
      Code code = shader_.before(*site.instruction);
      const auto address = shader_.addresses.addressOf(code, site.pointer);
      auto runs = address ? bytesTouched(site, address->type) : fail(address.error());
      if (!runs) {
        return fail(runs.error());
      }
      for (const ByteRun& run : *runs) {
        bytes_per_cell_ = std::min(bytes_per_cell_, 1U << std::countr_zero(run.offset | run.size | 4));
        touched_bytes_ += run.size;
      }
      if (site.instruction->op() == Op::OpAtomicCompareExchange) {
        swapped_.insert(site.buffers.begin(), site.buffers.end());
      }
      touches_.push_back({&site, *address, std::move(*runs)});
    }
    return {};
  }

  // A compare-and-swap loop starts from a plain read whose staleness it repairs, so that read counts as atomic.
  std::uint32_t flagsOf(const AccessSite& site) const {
    if (site.use == kRead) {
      return swapped_.contains(site.buffers.front()) ? 0 : shadow::kWasRead;
    }
    if (site.use == kWrite) {
      return shadow::kWasWritten;
    }
    return (site.use & kAtomicWrite) != 0 ? shadow::kWasWrittenAtomically : 0;
  }

  void emit(const Touch& touch) {
    Code code = shader_.before(*touch.site->instruction);
    const Id slot = shader_.parameter(code, code.add(touch.address.slot, code.number(shadow::kFirstSlotRow)));
    const Id cell = code.value(Op::OpUDiv, {touch.address.offset_bytes, code.number(bytes_per_cell_)});
    const Id flags = code.number(flagsOf(*touch.site));
    for (const ByteRun& run : touch.runs) {
      const std::uint32_t first = run.offset / bytes_per_cell_;
      const std::uint32_t count = run.size / bytes_per_cell_;
      if (count > 1 && touched_bytes_ / bytes_per_cell_ > kMostUnrolledCells) {
        code.call(touch_many_function_, {slot, code.add(cell, code.number(first)), flags, code.number(count)});
        continue;
      }
      for (std::uint32_t index = first; index < first + count; ++index) {
        code.call(touch_function_, {slot, code.add(cell, code.number(index)), flags});
      }
    }
  }

  void countBarriers() {
    for (const Instruction* instruction : shader_.instructions()) {
      if (isWorkgroupBarrier(*instruction)) {
        Code code = shader_.before(*instruction);
        code.store(barriers_, code.add(code.load(barriers_), code.number(1)));
        if (ordersBuffers(*instruction)) {
          code.store(buffer_barriers_, code.add(code.load(buffer_barriers_), code.number(1)));
        }
      }
    }
    Code& end = shader_.epilogue;
    end.when(end.less(end.number(shadow::kMostBarriers - 1), end.load(barriers_)), [&] {
      const Id result = shader_.resultPointer(end, end.number(shadow::kTooManyBarriersWord));
      shader_.atomic(end, Op::OpAtomicOr, result, {end.number(1)});
    });
  }

  void emitClaims() {
    Code& code = shader_.prologue;
    const Id group = code.atMost(code.add(shader_.group, code.number(1)), shadow::kMostGroups);
    code.store(group_claim_, code.shiftLeft(group, shadow::kGroupShift));
    code.store(thread_claim_, code.shiftLeft(code.add(shader_.thread, code.number(1)), shadow::kThreadShift));
  }

  void emitFunctions() {
    Code code = shader_.functions();
    const Id uint = shader_.declare.uintType();
    code.function(touch_function_, {shader_.row_type, uint, uint}, [&](const std::vector<Id>& parameters) {
      const Id slot = parameters[0];
      code.when(code.less(parameters[1], code.component(slot, 2)), [&] {
        const Id cells = shader_.rowsAt(code, slot);
        const Access access{cells, parameters[1], parameters[2], shader_.loadRow(code, cells, parameters[1])};
        claimForGroup(code, access);
        if ((shader_.accesses.summary.traits & kOrdersBuffersInSubgroups) == 0) {
          claimForThread(code, access);
        }
      });
    });
    code.function(touch_many_function_, {shader_.row_type, uint, uint, uint}, [&](const std::vector<Id>& parameters) {
      code.repeat(parameters[3], [&](Id index) {
        code.call(touch_function_, {parameters[0], code.add(parameters[1], index), parameters[2]});
      });
    });
  }

  Id wordOf(Code& code, const Access& access, std::uint32_t index) const {
    return shader_.wordPointer(code, access.cells, {access.index, code.number(index)});
  }

  void claimForGroup(Code& code, const Access& access) const {
    const Id claim = code.load(group_claim_);
    const Id seen = code.component(access.seen, shadow::kGroupWord);
    code.when(wouldChange(code, seen, kGroupBits, access.flags, claim), [&] {
      const Id pointer = wordOf(code, access, shadow::kGroupWord);
      const Id zero = code.number(0);
      const auto try_to_claim = [&] {
        return shader_.atomic(code, Op::OpAtomicCompareExchange, pointer, {code.bitOr(claim, access.flags), zero});
      };
      const Id before = code.whenElse(code.equal(seen, zero), try_to_claim, seen);
      code.when(code.differ(before, zero), [&] {
        const Id holder = code.mask(before, kGroupBits);
        shader_.atomic(code, Op::OpAtomicOr, pointer, {flagsToAdd(code, access.flags, holder, claim)});
        code.when(code.differ(holder, claim), [&] {
          const Id rank = code.select(code.hasAll(access.flags, shadow::kWasWritten), code.number(8), access.flags);
          const Id group = code.value(Op::OpShiftRightLogical, {claim, code.number(shadow::kGroupShift)});
          shader_.atomic(code, Op::OpAtomicUMax, wordOf(code, access, shadow::kOtherGroupWord),
                         {code.bitOr(code.shiftLeft(rank, shadow::kOtherGroupRankShift), group)});
        });
      });
    });
  }

  // The same between the invocations of a workgroup, except that each barrier starts afresh: the count of
  // barriers is in the top bits, so an atomic maximum drops an older claim and keeps a current one.
  void claimForThread(Code& code, const Access& access) const {
    const Id barriers = code.load(barriers_);
    const Id unclaimed = code.shiftLeft(barriers, shadow::kBarrierShift);
    const Id claim = code.load(thread_claim_);
    const Id seen = code.component(access.seen, shadow::kThreadWord);
    const Id is_old = code.test(Op::OpULessThanEqual, {seen, unclaimed});
    const Id has_news = code.either(is_old, wouldChange(code, seen, kThreadBits, access.flags, claim));
    code.when(code.both(has_news, code.less(barriers, code.number(shadow::kMostBarriers))), [&] {
      const Id pointer = wordOf(code, access, shadow::kThreadWord);
      const auto try_to_claim = [&] {
        if (has_barriers_) {
          shader_.atomic(code, Op::OpAtomicUMax, pointer, {unclaimed});
        }
        const Id claimed = code.bitOr(unclaimed, code.bitOr(claim, access.flags));
        return shader_.atomic(code, Op::OpAtomicCompareExchange, pointer, {claimed, unclaimed});
      };
      const Id before = code.whenElse(is_old, try_to_claim, seen);
      code.when(code.differ(before, unclaimed), [&] {
        const Id added = flagsToAdd(code, access.flags, code.mask(before, kThreadBits), claim);
        code.when(isConflict(code, code.bitOr(shader_.atomic(code, Op::OpAtomicOr, pointer, {added}), added)), [&] {
          shader_.atomic(code, Op::OpAtomicOr, wordOf(code, access, shadow::kGroupWord),
                         {code.number(shadow::kRacesInGroup)});
        });
      });
      if (has_weak_barriers_) {
        checkLastWriter(code, access);
      }
    });
  }

  // A barrier without buffer semantics keeps a write after a read, but does not publish a write.
  void checkLastWriter(Code& code, const Access& access) const {
    const Id pointer = wordOf(code, access, shadow::kWriterWord);
    const Id nobody = code.shiftLeft(code.load(buffer_barriers_), shadow::kBarrierShift);
    const Id self = code.bitOr(nobody, code.load(thread_claim_));
    const Id writer =
        shader_.atomic(code, Op::OpAtomicUMax, pointer,
                       {code.select(code.hasAll(access.flags, shadow::kWasWritten), self, code.number(0))});
    code.when(code.both(code.less(nobody, writer), code.differ(writer, self)), [&] {
      shader_.atomic(code, Op::OpAtomicOr, wordOf(code, access, shadow::kGroupWord),
                     {code.number(shadow::kCrossesWeakBarrier)});
    });
  }

  Rewriter& shader_;
  Id touch_function_ = shader_.declare.freshId();
  Id touch_many_function_ = shader_.declare.freshId();
  Id group_claim_ = shader_.declare.privateVariable();
  Id thread_claim_ = shader_.declare.privateVariable();
  Id barriers_ = shader_.declare.privateVariable();
  Id buffer_barriers_ = shader_.declare.privateVariable();
  bool has_fence_ = false;
  bool has_barriers_ = false;
  bool has_weak_barriers_ = false;  // some order execution but not buffer memory
  std::unordered_map<Id, std::uint32_t> components_used_;
  std::vector<Touch> touches_;
  std::set<std::uint32_t> swapped_;
  std::uint32_t bytes_per_cell_ = 4;
  std::uint64_t touched_bytes_ = 0;
};

struct MemorySpan {
  std::uint64_t memory;
  std::uint64_t begin;
  std::uint64_t end;
  std::uint32_t binding;
};

MemorySpan spanOf(const DispatchFacts& facts, std::uint32_t binding) {
  const hazards::BufferRange& range = facts.dispatch.ranges[binding];
  const hazards::Buffer& buffer = facts.commands.buffers[range.buffer];
  const std::uint64_t begin = buffer.memory_offset_bytes + range.offset_bytes;
  return {buffer.memory, begin, begin + range.size_bytes, binding};
}

// Overlapping bindings share a region. Memory that is only read, or only touched by atomics, cannot race and has none.
std::vector<hazards::Region> regionsOf(const DispatchFacts& facts) {
  const std::vector<BufferUse>& uses = facts.commands.shaders[facts.dispatch.shader].summary.buffers;
  std::vector<MemorySpan> spans;
  for (std::uint32_t binding = 0; binding < uses.size(); ++binding) {
    if (!uses[binding].uniform && facts.dispatch.ranges[binding].size_bytes != 0) {
      spans.push_back(spanOf(facts, binding));
    }
  }
  std::sort(spans.begin(), spans.end(), [](const MemorySpan& a, const MemorySpan& b) {
    return std::tie(a.memory, a.begin, a.binding) < std::tie(b.memory, b.begin, b.binding);
  });
  std::vector<hazards::Region> regions;
  for (auto next = spans.begin(); next != spans.end();) {
    MemorySpan joined = *next;
    hazards::Region region{facts.dispatch.ranges[joined.binding]};
    std::uint32_t all_uses = 0;
    for (; next != spans.end() && next->memory == joined.memory && next->begin < joined.end; ++next) {
      joined.end = std::max(joined.end, next->end);
      region.bindings.push_back(next->binding);
      all_uses |= uses[next->binding].uses;
    }
    region.range.size_bytes = joined.end - joined.begin;
    if ((all_uses & kAnyWrite) != 0 && (all_uses & (kRead | kWrite)) != 0) {
      regions.push_back(std::move(region));
    }
  }
  return regions;
}

// Sorts the runs and joins those that the sweep had to cut.
void joinRuns(std::vector<hazards::Conflict>& conflicts) {
  std::sort(conflicts.begin(), conflicts.end(),
            [](const hazards::Conflict& a, const hazards::Conflict& b) { return a.offset_bytes < b.offset_bytes; });
  std::vector<hazards::Conflict> joined;
  for (const hazards::Conflict& next : conflicts) {
    hazards::Conflict* last = joined.empty() ? nullptr : &joined.back();
    if (last != nullptr && last->offset_bytes + last->size_bytes == next.offset_bytes && last->kind == next.kind &&
        last->first_group == next.first_group && last->second_group == next.second_group) {
      last->size_bytes += next.size_bytes;
    } else {
      joined.push_back(next);
    }
  }
  conflicts = std::move(joined);
}

struct ShadowReader {
  std::vector<hazards::Region> regions;
  std::uint32_t bytes_per_cell = 0;
  std::uint32_t runs_per_list = 0;

  void operator()(Words results, hazards::KernelCheckResult& check) const {
    check.too_many_barriers = results[shadow::kTooManyBarriersWord] != 0;
    const Words sweep = results.subspan(shadow::kFirstSweepWord);
    const Words lists = sweep.subspan(shadow::kRunLists + regions.size() * shadow::kRegionWords);
    std::vector<std::vector<hazards::Conflict>> conflicts(regions.size());
    for (std::uint32_t list = 0; list < shadow::kRunLists; ++list) {
      for (std::uint32_t place = 0; place < std::min(sweep[list], runs_per_list); ++place) {
        const Words run = lists.subspan((list * runs_per_list + place) * shadow::kRunWords);
        if (run[0] < conflicts.size()) {
          conflicts[run[0]].push_back({static_cast<hazards::RaceKind>(run[3]), std::uint64_t{run[1]} * bytes_per_cell,
                                       std::uint64_t{run[2]} * bytes_per_cell, run[4], run[5]});
        }
      }
    }
    for (std::size_t index = 0; index < regions.size(); ++index) {
      const Words summary = sweep.subspan(shadow::kRunLists + index * shadow::kRegionWords, shadow::kRegionWords);
      const Words counts = summary.first(hazards::kRaceKinds);
      if (*std::max_element(counts.begin(), counts.end()) == 0) {
        continue;
      }
      hazards::Region& region = check.regions.emplace_back(regions[index]);
      for (const std::uint64_t cells : counts) {
        region.racing_bytes.push_back(cells * bytes_per_cell);
      }
      const Words strips = summary.subspan(hazards::kRaceKinds);
      region.strip_between.assign(strips.begin(), strips.begin() + shadow::kStripWords);
      region.strip_within.assign(strips.begin() + shadow::kStripWords, strips.end());
      region.conflicts = std::move(conflicts[index]);
      joinRuns(region.conflicts);
    }
  }
};

CheckPlan planShadow(const DispatchFacts& facts, std::uint32_t bytes_per_cell) {
  ShadowReader reader{regionsOf(facts), bytes_per_cell};
  const std::uint32_t first_region_row = shadow::kFirstSlotRow + facts.dispatch.ranges.size() + 1;
  CheckPlan plan{std::vector<Parameter>(first_region_row)};
  std::uint64_t cells = 0;
  for (const hazards::Region& region : reader.regions) {
    const std::uint64_t begin = spanOf(facts, region.bindings.front()).begin;
    for (const std::uint32_t binding : region.bindings) {
      const MemorySpan span = spanOf(facts, binding);
      plan.parameters[shadow::kFirstSlotRow + binding] = {
          (cells + (span.begin - begin) / bytes_per_cell) * shadow::kCellBytes,
          static_cast<std::uint32_t>((span.end - span.begin) / bytes_per_cell), 0, true};
    }
    const std::uint64_t count = region.range.size_bytes / bytes_per_cell;
    plan.parameters.push_back({count << 32 | cells});
    const std::uint64_t groups = (count + shadow::kSweepGroupSize - 1) / shadow::kSweepGroupSize;
    plan.sweep_groups = {std::clamp<std::uint32_t>(groups, plan.sweep_groups[0], kMostSweepGroups),
                         plan.sweep_groups[1] + 1};
    cells += count;
  }
  if (cells > kMostCells || facts.group_count > shadow::kMostGroups) {
    plan = {.unchecked_reason = cells > kMostCells ? "its writable buffers are larger than the " +
                                                         std::to_string(kMostCells * bytes_per_cell >> 20) +
                                                         " MiB that can be shadowed"
                                                   : "it has more workgroups than the shadow can tell apart"};
    reader.regions.clear();
  } else {
    reader.runs_per_list = std::min(cells, kMostListedRuns);
    plan.parameters[shadow::kSweepRow] = {0, first_region_row, reader.runs_per_list, true};
    plan.scratch_bytes = cells * shadow::kCellBytes;
  }
  plan.result_words = shadow::kFirstSweepWord + shadow::kRunLists + reader.regions.size() * shadow::kRegionWords +
                      shadow::kRunLists * reader.runs_per_list * shadow::kRunWords;
  plan.read = std::move(reader);
  return plan;
}

Result<ShaderCheck> instrumentRaces(Rewriter& shader) {
  const Result<std::uint32_t> bytes_per_cell = ShadowCode(shader).emit();
  if (!bytes_per_cell) {
    return fail(bytes_per_cell.error());
  }
  const std::uint32_t buffers = shader.accesses.summary.buffers.size();
  return ShaderCheck{shadow::kFirstSlotRow + 2 * buffers + 1,
                     [bytes = *bytes_per_cell](const DispatchFacts& facts) { return planShadow(facts, bytes); }};
}

}  // namespace

KernelCheck bufferRaces() { return {instrumentRaces, buffer_races_comp}; }

}  // namespace rollscope::spirv
