#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "app/recorder/injected/instrument/checks/faults.h"
#include "app/recorder/injected/instrument/checks/shadow_plan.h"
#include "app/recorder/injected/instrument/checks/touch_queue.h"
#include "app/recorder/injected/instrument/extents.h"
#include "memory_races.comp.h"
#include "race_sweep.comp.h"

// Proves races in every kind of memory, and reads of shared memory that nothing has written. Each access marks the
// shadow memory of result_layout.h, which race_sweep.comp then sweeps for conflicts.
namespace rollscope::spirv {
namespace {

// Drivers inline every call, and lavapipe's compile time grows with the square of their number. So a shader
// that touches more cells than this walks its vectors and structures in loops.
constexpr std::uint32_t kMostUnrolledCells = 20;
// With more accesses than this it queues them.
constexpr std::size_t kMostInlinedTouches = 24;
constexpr std::uint32_t kVersionWithSubgroups = 0x10300;
constexpr std::uint32_t kEverySpace = 15;

static_assert(shadow::kSharedSpace == word(Space::kShared));
static_assert(shadow::kMostSlots + kMostAddressedBuffers < 1U << shadow::kQueuedCountShift);

class ShadowCode {
 public:
  explicit ShadowCode(Rewriter& shader)
      : shader_(shader), module_(shader.module), summary_(shader.accesses.summary), extents_(shader) {}

  Result<ShaderCheck> emit() {
    if (summary_.buffers.size() >= shadow::kMostSlots || shader_.accesses.sites.size() >= shadow::kMostSites) {
      return fail("it has more buffers, images and shared variables, or more accesses, than the checker can number");
    }
    survey();
    for (const AccessSite& site : shader_.accesses.sites) {
      if (const Status planned = planSite(site); !planned) {
        return fail(planned.error());
      }
    }
    begin();
    const QueueDrains drains = planQueue();
    drainBefore(drains.for_room);
    for (const Touch& touch : touches_) {
      emit(touch);
      if (const Status room = shader_.hasRoom(); !room) {
        return fail(room.error());
      }
    }
    drainBefore(drains.for_order);
    followOrder();
    if (queues_) {
      library_->call(shader_.epilogue, "drain");
    }
    library_->call(shader_.epilogue, "endShadow");
    const auto shared = std::make_shared<const ShadowedShader>(std::move(result_));
    return ShaderCheck{shadowParameterRows(summary_),
                       [shared](const DispatchFacts& facts) { return planShadow(facts, shared); }, gaps_};
  }

 private:
  struct Touch {
    const AccessSite* site;
    Address address;
    std::vector<ByteRun> runs;
  };

  bool checks(std::uint32_t check) const { return (shader_.options.checks & check) != 0; }

  std::uint32_t spacesCovered(Id semantics) const {
    std::uint32_t spaces = 0;
    for (const Space space : {Space::kBuffer, Space::kTexelBuffer, Space::kImage, Space::kShared}) {
      spaces |= covers(module_, semantics, space) ? 1U << word(space) : 0;
    }
    return spaces;
  }

  // GLSL pairs barrier() with a separate fence, which only the writers need to execute. So a fence anywhere
  // counts for every barrier.
  void survey() {
    for (const Instruction* instruction : shader_.instructions()) {
      const bool is_barrier = instruction->op() == Op::OpControlBarrier;
      if (is_barrier && hasSubgroupScope(module_, *instruction)) {
        result_.has_subgroup_barriers = true;
      } else if (is_barrier) {
        has_barriers_ = true;
        weak_spaces_ |= kEverySpace & ~spacesCovered((*instruction)[3]);
      } else if (instruction->op() == Op::OpMemoryBarrier && !hasSubgroupScope(module_, *instruction)) {
        fenced_spaces_ |= spacesCovered((*instruction)[2]);
      }
    }
    if (constexpr std::uint32_t kSignals = kFencesBuffersDeviceWide | kUsesAtomicResults;
        (summary_.traits & kSignals) == kSignals) {
      const auto [width, height, depth] = module_.workgroupSize(shader_.accesses.entry.name);
      result_.hand_over_group_size = width * height * depth;
    }
  }

  Result<Touch> touchOf(const AccessSite& site) {
    Code code = shader_.before(*site.instruction);
    const auto address = site.space == Space::kAddress ? Address{.type = shader_.addresses.typeAt(site.pointer)}
                                                       : shader_.addresses.addressOf(code, site.pointer);
    if (!address) {
      return fail(address.error());
    }
    if (site.coordinate != 0) {
      return imageTypeOf(module_, site.pointer)[6] == 0 ? Result<Touch>(Touch{&site, *address})
                                                        : fail("the samples of a texel are not told apart");
    }
    if (site.space == Space::kShared && anyBuffer(site, [](const BufferUse& use) { return use.shared_bytes == 0; })) {
      return fail("a variable is an aliasing block, or its size is unknown");
    }
    return extents_.bytesTouched(site, address->type).map([&](std::vector<ByteRun>&& runs) {
      return Touch{&site, *address, std::move(runs)};
    });
  }

  bool anyBuffer(const AccessSite& site, const auto& test) const {
    return std::any_of(site.buffers.begin(), site.buffers.end(),
                       [&](auto index) { return test(summary_.buffers[index]); });
  }

  Status planSite(const AccessSite& site) {
    const bool is_shared = site.space == Space::kShared;
    const bool is_wanted =
        site.space == Space::kAddress || checks(hazards::kCheckRaces | (is_shared ? hazards::kCheckInitialised : 0));
    if (!is_wanted || !anyBuffer(site, [](const BufferUse& use) { return !isReadOnly(use); })) {
      return {};
    }
    auto touch = touchOf(site);
    if (!touch && (site.space == Space::kBuffer || site.space == Space::kAddress)) {
      return fail(touch.error());
    }
    if (!touch) {
      const hazards::Gap gap{hazards::kCheckRaces | (is_shared ? hazards::kCheckInitialised : 0),
                             is_shared ? "shared memory" : "images", touch.error().message};
      gaps_.insert(gaps_.end(), std::count(gaps_.begin(), gaps_.end(), gap) == 0 ? 1 : 0, gap);
      sees_all_shared_writes_ &= !is_shared;
      return {};
    }
    for (const ByteRun& run : touch->runs) {
      result_.bytes_per_cell = std::min(result_.bytes_per_cell, 1U << std::countr_zero(run.offset | run.size | 4));
      touched_bytes_ += run.size;
    }
    if (site.instruction->op() == Op::OpAtomicCompareExchange) {
      swapped_.insert(site.buffers.begin(), site.buffers.end());
    }
    touches_.push_back(std::move(*touch));
    return {};
  }

  void begin() {
    const bool has_subgroups = result_.has_subgroup_barriers && module_.version() >= kVersionWithSubgroups;
    library_ = std::make_unique<Library>(
        shader_.link(memory_races_comp,
                     {has_barriers_, has_subgroups, weak_spaces_ & ~fenced_spaces_, result_.hand_over_group_size}));
    Id party = shader_.thread;
    Id lane = shader_.prologue.number(0);
    if (has_subgroups) {
      shader_.require(spv::Capability::GroupNonUniform);
      party = shader_.loadBuiltIn(spv::BuiltIn::SubgroupId, shader_.declare.uintType());
      lane = shader_.loadBuiltIn(spv::BuiltIn::SubgroupLocalInvocationId, shader_.declare.uintType());
    } else if (std::exchange(result_.has_subgroup_barriers, false)) {
      party = lane;
      gaps_.push_back(
          {hazards::kCheckRaces, "races within a workgroup", "subgroup barriers are followed from SPIR-V 1.3 on"});
    }
    library_->call(shader_.prologue, "beginShadow", {shader_.group, shader_.thread, party, lane});
  }

  // A hand-over is judged by when each access came, so those cannot wait in a queue.
  QueueDrains planQueue() {
    queues_ = touches_.size() > kMostInlinedTouches && result_.hand_over_group_size == 0;
    QueueUses uses;
    for (const Touch& touch : touches_) {
      QueueUse& use = uses[touch.site->instruction];
      use.entries += std::max<std::size_t>(touch.runs.size(), 1);
      queues_ &= use.entries <= shadow::kQueueEntries && extentOf(touch.runs) < shadow::kMostQueuedCells;
    }
    for (const AccessSite& site : shader_.accesses.sites) {
      uses[site.instruction].orders |= (site.use & kAtomicWrite) != 0;
    }
    for (const Instruction* instruction : shader_.instructions()) {
      if (instruction->op() == Op::OpControlBarrier || instruction->op() == Op::OpMemoryBarrier) {
        uses[instruction].orders = true;
      }
    }
    return queues_ ? placeDrains(module_, shader_.accesses.entry.function, uses) : QueueDrains();
  }

  void drainBefore(const std::vector<const Instruction*>& instructions) {
    for (const Instruction* instruction : instructions) {
      Code code = shader_.before(*instruction);
      library_->call(code, "drain");
    }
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

  // Lists the site, and gives the constant that tells the shader about it.
  std::uint32_t describe(const AccessSite& site) {
    result_.sites.push_back({module_.offsetOf(*site.instruction), site.use});
    const bool has_initializer = module_.definition(shader_.accesses.variables[site.buffers.front()])[4] != 0;
    const bool needs_value = site.space == Space::kShared && (site.use & kAnyRead) != 0 && !has_initializer &&
                             sees_all_shared_writes_ && checks(hazards::kCheckInitialised);
    const bool may_be_handed_over = result_.hand_over_group_size != 0 && site.space != Space::kShared &&
                                    anyBuffer(site, [](const BufferUse& use) { return use.coherent; });
    return flagsOf(site) | (needs_value ? shadow::kNeedsValue : 0) |
           (may_be_handed_over ? shadow::kMayBeHandedOver : 0) |
           word(site.space == Space::kAddress ? Space::kBuffer : site.space) << shadow::kSpaceShift |
           result_.sites.size() << shadow::kSiteShift;
  }

  Address locate(Code& code, const Touch& touch) {
    const AccessSite& site = *touch.site;
    const bool writes = (site.use & kAnyWrite) != 0;
    const std::uint32_t reach =
        reaches_[writes ? 1 : 0]++ % shadow::kReachesOfAKind + (writes ? shadow::kReachesOfAKind : 0);
    const Id found =
        library_->call(code, "locate",
                       {code.typed(Op::OpBitcast, code.declare.vectorType(2), {site.pointer}),
                        code.number(extentOf(touch.runs)), code.number(reach),
                        code.number(faultKey(hazards::FaultKind::kAddress, module_, *site.instruction, site.use))});
    return {code.component(found, 0), code.component(found, 1)};
  }

  void emit(const Touch& touch) {
    const AccessSite& site = *touch.site;
    Code code = shader_.before(*site.instruction);
    const Id how = code.number(describe(site));
    const Id key = code.number(faultKey(hazards::FaultKind::kUninitialised, module_, *site.instruction, site.use));
    const Address address = site.space == Space::kAddress ? locate(code, touch) : touch.address;
    const auto mark = [&](Id first, std::uint32_t count) {
      if (queues_ || count > 1) {
        library_->call(code, queues_ ? "enqueue" : "touchMany", {address.slot, first, how, key, code.number(count)});
      } else {
        library_->call(code, "touch", {address.slot, first, how, key});
      }
    };
    if (site.coordinate != 0) {
      const Texel texel = texelOf(shader_, code, site);
      mark(library_->call(code, "texelIndex", {texel.coordinate, texel.size}), 1);
      return;
    }
    const std::uint32_t unit = site.space == Space::kShared ? 4 : result_.bytes_per_cell;
    const Id cell = code.value(Op::OpUDiv, {address.offset_bytes, code.number(unit)});
    for (const ByteRun& run : touch.runs) {
      const std::uint32_t first = run.offset / unit;
      const std::uint32_t count = run.size / unit;
      const std::uint32_t step = queues_ || touched_bytes_ / unit > kMostUnrolledCells ? count : 1;
      for (std::uint32_t index = first; index < first + count; index += step) {
        mark(code.add(cell, code.number(index)), step);
      }
    }
  }

  void followOrder() {
    const bool hands_over = result_.hand_over_group_size != 0;
    for (const Instruction* instruction : shader_.instructions()) {
      const auto call = [&](const char* function, const WordList& arguments = {}) {
        Code code = shader_.before(*instruction);
        library_->call(code, function, arguments);
      };
      if (hands_over && fencesDevice(module_, *instruction)) {
        call("passFence");
      }
      if (instruction->op() == Op::OpControlBarrier && hasSubgroupScope(module_, *instruction)) {
        call("passSubgroupBarrier");
      } else if (instruction->op() == Op::OpControlBarrier) {
        call("passBarrier", {shader_.declare.constant(fenced_spaces_ | spacesCovered((*instruction)[3]))});
      }
    }
    for (const AccessSite& site : shader_.accesses.sites) {
      Code code = shader_.before(*site.instruction);
      for (const auto& [use, function] : {std::pair(kAtomicWrite, "release"), std::pair(kAtomicRead, "acquire")}) {
        if (hands_over && site.space != Space::kShared && (site.use & use) != 0) {
          library_->call(code, function);
        }
      }
    }
  }

  Rewriter& shader_;
  const Module& module_;
  const ShaderSummary& summary_;
  ByteExtents extents_;
  std::unique_ptr<Library> library_;
  ShadowedShader result_{shader_.options.checks};
  std::vector<hazards::Gap> gaps_;
  bool has_barriers_ = false;
  bool queues_ = false;
  bool sees_all_shared_writes_ = (summary_.traits & kUsesUntracedPointers) == 0;
  std::uint32_t weak_spaces_ = 0;  // those that some barrier leaves out
  std::uint32_t fenced_spaces_ = 0;
  std::vector<Touch> touches_;
  std::set<std::uint32_t> swapped_;
  std::array<std::uint32_t, 2> reaches_{};  // the reading and the writing sites by address so far
  std::uint64_t touched_bytes_ = 0;
};

}  // namespace

KernelCheck memoryRaces() {
  return {[](Rewriter& shader) { return ShadowCode(shader).emit(); }, race_sweep_comp};
}

}  // namespace rollscope::spirv
