#include "app/recorder/injected/instrument/shadow_code.h"

#include "app/recorder/injected/instrument/shadow_layout.h"

namespace rollscope::spirv {
namespace {

constexpr auto kByAddress = spv::StorageClass::PhysicalStorageBuffer;

// No subgroup is narrower, and on lavapipe they run one after another, so each must read the clock.
constexpr std::uint32_t kTimedThreadStride = 4;

constexpr std::uint32_t kGroupBits = ~0U << shadow::kGroupShift;
constexpr std::uint32_t kBarrierBits = ~0U << shadow::kBarrierShift;
constexpr std::uint32_t kThreadBits = ~kBarrierBits & (~0U << shadow::kThreadShift);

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

}  // namespace

struct ShadowCode::Access {
  Id cells;
  Id index;
  Id flags;
  Id seen;  // the cell, read without atomics
};

ShadowCode::ShadowCode(const Module& module, const EntryPoint& entry, Declarations& declarations,
                       const ShadowOptions& options)
    : module_(module),
      entry_(entry),
      declare_(declarations),
      options_(options),
      row_type_(declare_.vectorType(4)),
      rows_pointer_type_(declare_.arrayPointerType(row_type_, shadow::kCellBytes)),
      words_pointer_type_(declare_.arrayPointerType(declare_.uintType(), 4)),
      control_address_(declare_.vectorConstant(options.control_address, options.control_address >> 32)),
      group_id_(findOrAddBuiltIn(spv::BuiltIn::WorkgroupId, declare_.vectorType(3))),
      group_count_(findOrAddBuiltIn(spv::BuiltIn::NumWorkgroups, declare_.vectorType(3))),
      local_index_(findOrAddBuiltIn(spv::BuiltIn::LocalInvocationIndex, declare_.uintType())),
      entry_function_(declare_.freshId()),
      touch_function_(declare_.freshId()),
      touch_many_function_(declare_.freshId()),
      group_claim_(declare_.privateVariable()),
      thread_claim_(declare_.privateVariable()),
      barriers_(declare_.privateVariable()),
      buffer_barriers_(declare_.privateVariable()),
      sites_run_(declare_.privateVariable()) {}

// An entry point may have only one variable for each built-in.
Id ShadowCode::findOrAddBuiltIn(spv::BuiltIn built_in, Id type) const {
  for (const Id variable : entry_.interface) {
    if (module_.decoration(variable, spv::Decoration::BuiltIn) == word(built_in)) {
      return variable;
    }
  }
  return declare_.builtInVariable(built_in, type);
}

Id ShadowCode::loadBuiltIn(Code& code, Id variable, Id type) const {
  const Id declared = variable < module_.idBound() ? module_.pointeeType(variable) : type;
  const Id loaded = code.typed(Op::OpLoad, declared, {variable});
  return declared == type ? loaded : code.typed(Op::OpBitcast, type, {loaded});
}

Id ShadowCode::loadRow(Code& code, Id rows, Id index) const {
  const Id row =
      code.typed(Op::OpAccessChain, declare_.pointerType(kByAddress, row_type_), {rows, code.number(0), index});
  return code.typed(Op::OpLoad, row_type_, {row, word(spv::MemoryAccessMask::Aligned), shadow::kCellBytes});
}

Id ShadowCode::addressIn(Code& code, Id row, Id pointer_type) const {
  const Id address = code.typed(Op::OpVectorShuffle, declare_.vectorType(2), {row, row, 0, 1});
  return code.typed(Op::OpBitcast, pointer_type, {address});
}

Id ShadowCode::wordPointer(Code& code, Id array, const WordList& indices) const {
  WordList operands{array, code.number(0)};
  operands.insert(operands.end(), indices.begin(), indices.end());
  return code.typed(Op::OpAccessChain, declare_.pointerType(kByAddress, declare_.uintType()), operands);
}

Id ShadowCode::atomic(Code& code, Op op, Id pointer, const WordList& values) const {
  // Under the Vulkan memory model, device scope would need a further feature.
  const Id scope = code.number(word(options_.vulkan_memory_model ? spv::Scope::QueueFamily : spv::Scope::Device));
  const Id relaxed = code.number(0);
  WordList operands{pointer, scope, relaxed};
  if (op == Op::OpAtomicCompareExchange) {
    operands.push_back(relaxed);
  }
  operands.insert(operands.end(), values.begin(), values.end());
  return code.value(op, operands);
}

// Lavapipe's device clock has only the low 32 bits.
Id ShadowCode::readClock(Code& code) const {
  const Id time = code.typed(Op::OpReadClockKHR, declare_.vectorType(2), {code.number(word(spv::Scope::Device))});
  return code.component(time, 0);
}

Id ShadowCode::loadSlot(Code& code, Id slot_index) const {
  const Id control = code.typed(Op::OpBitcast, rows_pointer_type_, {control_address_});
  return loadRow(code, control, code.add(slot_index, code.number(shadow::kFirstSlotRow)));
}

void ShadowCode::touch(Code& code, Id slot, Id cell, std::uint32_t flags) const {
  code.typed(Op::OpFunctionCall, declare_.voidType(), {touch_function_, slot, cell, code.number(flags)});
}

void ShadowCode::touchInLoop(Code& code, Id slot, Id first_cell, std::uint32_t cell_count, std::uint32_t flags) const {
  code.typed(Op::OpFunctionCall, declare_.voidType(),
             {touch_many_function_, slot, first_cell, code.number(flags), code.number(cell_count)});
}

void ShadowCode::noteSite(Code& code, std::uint32_t bit) const {
  code.store(sites_run_, code.bitOr(code.load(sites_run_), code.number(bit)));
}

void ShadowCode::passBarrier(Code& code, bool orders_buffers) const {
  code.store(barriers_, code.add(code.load(barriers_), code.number(1)));
  if (orders_buffers) {
    code.store(buffer_barriers_, code.add(code.load(buffer_barriers_), code.number(1)));
  }
}

void ShadowCode::claimForGroup(Code& code, const Access& access) const {
  const Id claim = code.load(group_claim_);
  const Id seen = code.component(access.seen, shadow::kGroupWord);
  code.when(wouldChange(code, seen, kGroupBits, access.flags, claim), [&] {
    const Id pointer = wordPointer(code, access.cells, {access.index, code.number(shadow::kGroupWord)});
    const Id zero = code.number(0);
    const auto try_to_claim = [&] {
      return atomic(code, Op::OpAtomicCompareExchange, pointer, {code.bitOr(claim, access.flags), zero});
    };
    const Id before = code.whenElse(code.equal(seen, zero), try_to_claim, seen);
    code.when(code.differ(before, zero), [&] {
      const Id holder = code.mask(before, kGroupBits);
      atomic(code, Op::OpAtomicOr, pointer, {flagsToAdd(code, access.flags, holder, claim)});
      code.when(code.differ(holder, claim), [&] {
        const Id rank = code.select(code.hasAll(access.flags, shadow::kWasWritten), code.number(8), access.flags);
        const Id group = code.value(Op::OpShiftRightLogical, {claim, code.number(shadow::kGroupShift)});
        atomic(code, Op::OpAtomicUMax,
               wordPointer(code, access.cells, {access.index, code.number(shadow::kOtherGroupWord)}),
               {code.bitOr(code.shiftLeft(rank, shadow::kOtherGroupRankShift), group)});
      });
    });
  });
}

// The same between the invocations of a workgroup, except that each barrier starts afresh: the count of
// barriers is in the top bits, so an atomic maximum drops an older claim and keeps a current one.
void ShadowCode::claimForThread(Code& code, const Access& access) const {
  const Id barriers = code.load(barriers_);
  const Id unclaimed = code.shiftLeft(barriers, shadow::kBarrierShift);
  const Id claim = code.load(thread_claim_);
  const Id seen = code.component(access.seen, shadow::kThreadWord);
  const Id is_old = code.test(Op::OpULessThanEqual, {seen, unclaimed});
  const Id has_news = code.either(is_old, wouldChange(code, seen, kThreadBits, access.flags, claim));
  code.when(code.both(has_news, code.less(barriers, code.number(shadow::kMostBarriers))), [&] {
    const Id pointer = wordPointer(code, access.cells, {access.index, code.number(shadow::kThreadWord)});
    const auto try_to_claim = [&] {
      if (options_.has_barriers) {
        atomic(code, Op::OpAtomicUMax, pointer, {unclaimed});
      }
      const Id claimed = code.bitOr(unclaimed, code.bitOr(claim, access.flags));
      return atomic(code, Op::OpAtomicCompareExchange, pointer, {claimed, unclaimed});
    };
    const Id before = code.whenElse(is_old, try_to_claim, seen);
    code.when(code.differ(before, unclaimed), [&] {
      const Id added = flagsToAdd(code, access.flags, code.mask(before, kThreadBits), claim);
      code.when(isConflict(code, code.bitOr(atomic(code, Op::OpAtomicOr, pointer, {added}), added)), [&] {
        atomic(code, Op::OpAtomicOr, wordPointer(code, access.cells, {access.index, code.number(shadow::kGroupWord)}),
               {code.number(shadow::kRacesInGroup)});
      });
    });
    if (options_.has_weak_barriers) {
      checkLastWriter(code, access);
    }
  });
}

// A barrier without buffer semantics keeps a write after a read, but does not publish a write.
void ShadowCode::checkLastWriter(Code& code, const Access& access) const {
  const Id pointer = wordPointer(code, access.cells, {access.index, code.number(shadow::kWriterWord)});
  const Id nobody = code.shiftLeft(code.load(buffer_barriers_), shadow::kBarrierShift);
  const Id self = code.bitOr(nobody, code.load(thread_claim_));
  const Id writer = atomic(code, Op::OpAtomicUMax, pointer,
                           {code.select(code.hasAll(access.flags, shadow::kWasWritten), self, code.number(0))});
  code.when(code.both(code.less(nobody, writer), code.differ(writer, self)), [&] {
    atomic(code, Op::OpAtomicOr, wordPointer(code, access.cells, {access.index, code.number(shadow::kGroupWord)}),
           {code.number(shadow::kCrossesWeakBarrier)});
  });
}

void ShadowCode::writeEntry(Code& code) const {
  const Id start_time = options_.device_clock ? readClock(code) : 0;
  const Id control = code.typed(Op::OpBitcast, rows_pointer_type_, {control_address_});
  const Id dispatch = loadRow(code, control, code.number(shadow::kDispatchRow));
  const Id id = loadBuiltIn(code, group_id_, declare_.vectorType(3));
  const Id counts = loadBuiltIn(code, group_count_, declare_.vectorType(3));
  const Id thread = loadBuiltIn(code, local_index_, declare_.uintType());

  Id group = code.component(id, 2);
  Id group_count = code.component(counts, 2);
  for (const std::uint32_t axis : {1U, 0U}) {
    group = code.add(code.multiply(group, code.component(counts, axis)), code.component(id, axis));
    group_count = code.multiply(group_count, code.component(counts, axis));
  }
  group = code.value(Op::OpISub, {group, code.component(dispatch, 3)});
  const Id one = code.number(1);
  code.store(group_claim_, code.shiftLeft(code.atMost(code.add(group, one), shadow::kMostGroups), shadow::kGroupShift));
  code.store(thread_claim_, code.shiftLeft(code.add(thread, one), shadow::kThreadShift));

  code.typed(Op::OpFunctionCall, declare_.voidType(), {entry_.function});
  writeResults(code, dispatch, group, group_count, thread, start_time);
}

void ShadowCode::writeResults(Code& code, Id dispatch, Id group, Id group_count, Id thread, Id start_time) const {
  const Id results = addressIn(code, dispatch, words_pointer_type_);
  const auto result = [&](std::uint32_t index) { return wordPointer(code, results, {code.number(index)}); };
  if (options_.device_clock) {
    const Id end_time = readClock(code);
    const Id is_timed = code.both(code.less(group, code.component(dispatch, 2)),
                                  code.equal(code.mask(thread, kTimedThreadStride - 1), code.number(0)));
    code.when(is_timed, [&] {
      const Id start = code.add(code.shiftLeft(group, 1), code.number(shadow::kFirstClockWord));
      atomic(code, Op::OpAtomicUMax, wordPointer(code, results, {start}), {code.value(Op::OpNot, {start_time})});
      atomic(code, Op::OpAtomicUMax, wordPointer(code, results, {code.add(start, code.number(1))}), {end_time});
    });
  }
  code.when(code.equal(code.bitOr(group, thread), code.number(0)),
            [&] { atomic(code, Op::OpAtomicUMax, result(shadow::kGroupCountWord), {group_count}); });
  const Id sites = code.load(sites_run_);
  const Id known = code.value(Op::OpLoad, {result(shadow::kSitesRunWord), word(spv::MemoryAccessMask::Aligned), 4});
  code.when(code.differ(code.bitOr(known, sites), known),
            [&] { atomic(code, Op::OpAtomicOr, result(shadow::kSitesRunWord), {sites}); });
  code.when(code.less(code.number(shadow::kMostBarriers - 1), code.load(barriers_)), [&] {
    atomic(code, Op::OpAtomicOr, result(shadow::kLimitsWord), {code.number(shadow::kTooManyBarriers)});
  });
  // Lavapipe ends every loop after one pass once a shader has made 65,535. This one, whose count the
  // compiler cannot know, should make at least four.
  const Id passes = code.add(code.atMost(code.component(dispatch, 2), 1), code.number(4));
  const Id last_pass = declare_.privateVariable();
  code.repeat(passes, [&](Id pass) { code.store(last_pass, pass); });
  code.when(code.less(code.load(last_pass), code.number(3)),
            [&] { atomic(code, Op::OpAtomicOr, result(shadow::kLimitsWord), {code.number(shadow::kLoopsWereCut)}); });
}

WordList ShadowCode::functions() const {
  WordList words;
  Code code(declare_, words);
  const Id uint = declare_.uintType();
  code.function(touch_function_, {row_type_, uint, uint}, [&](const std::vector<Id>& parameters) {
    const Id slot = parameters[0];
    code.when(code.less(parameters[1], code.component(slot, 2)), [&] {
      const Id cells = addressIn(code, slot, rows_pointer_type_);
      const Access access{cells, parameters[1], parameters[2], loadRow(code, cells, parameters[1])};
      claimForGroup(code, access);
      if (options_.checks_threads) {
        claimForThread(code, access);
      }
    });
  });
  code.function(touch_many_function_, {row_type_, uint, uint, uint}, [&](const std::vector<Id>& parameters) {
    code.repeat(parameters[3], [&](Id index) {
      code.typed(Op::OpFunctionCall, declare_.voidType(),
                 {touch_function_, parameters[0], code.add(parameters[1], index), parameters[2]});
    });
  });
  code.function(entry_function_, {}, [&](const std::vector<Id>&) { writeEntry(code); });
  return words;
}

}  // namespace rollscope::spirv
