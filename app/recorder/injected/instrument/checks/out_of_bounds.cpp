#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <limits>
#include <set>
#include <utility>
#include <vector>

#include "app/recorder/injected/instrument/checks/faults.h"
#include "app/recorder/injected/instrument/extents.h"
#include "app/recorder/injected/instrument/guarded_store.h"
#include "out_of_bounds.comp.h"

// Compares each index with the length of its array, each access to a buffer with its binding, and each texel with its
// image. Device addresses are looked up by memory_races.cpp, which reports those that lead nowhere.
namespace rollscope::spirv {
namespace {

using hazards::FaultKind;

// The numbers that Khronos has given these compilers.
constexpr std::uint32_t kTint = 23;
constexpr std::uint32_t kNaga = 28;

class BoundsCode {
 public:
  explicit BoundsCode(Rewriter& shader)
      : shader_(shader), module_(shader.module), library_(shader.link(out_of_bounds_comp)), extents_(shader) {}

  Status emit() {
    library_.call(shader_.prologue, "beginFaults");
    for (const Instruction* instruction : shader_.instructions()) {
      for (const AccessSite& site : accessesBy(module_, *instruction)) {
        Code code = shader_.before(*instruction);
        if (site.coordinate != 0) {
          checkTexel(code, site);
        } else if (Status checked = checkPointer(code, site); !checked) {
          return checked;
        }
      }
      if (instruction->op() == Op::OpFunctionCall) {
        checkArguments(*instruction);
      }
      if (Status room = shader_.hasRoom(); !room) {
        return room;
      }
    }
    library_.call(shader_.epilogue, "reportFault", {shader_.group, shader_.thread});
    return {};
  }

 private:
  Id keyOf(FaultKind kind, const AccessSite& site) const {
    return shader_.declare.constant(faultKey(kind, module_, *site.instruction, site.use));
  }

  // A fetch with an offset may start outside the image.
  void checkTexel(Code& code, const AccessSite& site) {
    const Instruction& access = *site.instruction;
    constexpr auto kOffsets = word(spv::ImageOperandsMask::ConstOffset) | word(spv::ImageOperandsMask::Offset);
    if (access.op() != Op::OpImageFetch || (access[5] & kOffsets) == 0) {
      const Texel texel = texelOf(shader_, code, site);
      library_.call(code, "checkTexel", {keyOf(FaultKind::kCoordinate, site), texel.coordinate, texel.size});
    }
  }

  // An element that is passed by pointer counts as read.
  void checkArguments(const Instruction& call) {
    Code code = shader_.before(call);
    for (const Id argument : call.from(4)) {
      checkIndices(code, {&call, argument, kRead});
    }
  }

  Status checkPointer(Code& code, const AccessSite& site) {
    checkIndices(code, site);
    const spv::StorageClass storage = module_.storageClass(site.pointer);
    if (storage != spv::StorageClass::Uniform && storage != spv::StorageClass::StorageBuffer) {
      return {};
    }
    const auto address = shader_.addresses.addressOf(code, site.pointer);
    const auto runs = address ? extents_.bytesTouched(site, address->type) : fail(address.error());
    if (!runs) {
      return fail(runs.error());
    }
    checkUnsizedIndex(code, site, address->slot);
    library_.call(
        code, "checkEnd",
        {keyOf(FaultKind::kBytes, site), address->slot, code.add(address->offset_bytes, code.number(extentOf(*runs)))});
    return {};
  }

  // Calls visit(chain, operand, the type that the operand indexes, the type that holds that one) for each index.
  void forEachIndex(Id pointer, const auto& visit) const {
    constexpr std::size_t kMostChains = 64;
    std::vector<const Instruction*> chains;
    for (; module_.definition(pointer).isAccessChain() && chains.size() < kMostChains; pointer = (*chains.back())[3]) {
      chains.push_back(&module_.definition(pointer));
    }
    const Instruction* type = &module_.definition(module_.pointeeType(pointer));
    const Instruction* holder = &module_.definition(0);
    std::reverse(chains.begin(), chains.end());
    for (const Instruction* chain : chains) {
      for (std::size_t at = 4; at < chain->words.size(); ++at) {
        visit(*chain, at, *type, *holder);
        const std::size_t member = type->op() == Op::OpTypeStruct ? module_.constant((*chain)[at]).value_or(0) : 0;
        holder = std::exchange(type, &module_.definition((*type)[2 + member]));
      }
    }
  }

  // WGSL's compilers keep an index in bounds with min(index, last). An author may write the same on purpose, so only
  // an index that has wrapped below zero is reported.
  void checkClamp(Code& code, const AccessSite& site, Id index) {
    const std::uint32_t compiler = module_.words()[2] >> 16;
    const Instruction& clamp = module_.definition(index);
    if ((compiler == kTint || compiler == kNaga) && clamp.op() == Op::OpExtInst && clamp[4] == GLSLstd450UMin &&
        module_.definition(clamp[3]).text(2) == kGlslFunctions) {
      library_.call(code, "checkClamp",
                    {keyOf(FaultKind::kClamped, site), shader_.addresses.asUnsigned(code, clamp[5]),
                     shader_.addresses.asUnsigned(code, clamp[6])});
    }
  }

  void checkIndices(Code& code, const AccessSite& site) {
    const spv::StorageClass storage = module_.storageClass(site.pointer);
    const bool is_on_chip = storage == spv::StorageClass::Workgroup || storage == spv::StorageClass::Function ||
                            storage == spv::StorageClass::Private;
    Id variable = 0;
    WordList indices;
    Id is_inside = 0;
    forEachIndex(
        site.pointer, [&](const Instruction& chain, std::size_t at, const Instruction& type, const Instruction&) {
          variable = variable != 0 ? variable : chain[3];
          indices.push_back(chain[at]);
          checkClamp(code, site, chain[at]);
          const bool is_array = type.op() == Op::OpTypeArray;
          if (!is_array && type.op() != Op::OpTypeVector && type.op() != Op::OpTypeMatrix) {
            return;
          }
          const auto known_length = is_array ? module_.constant(type[3]) : std::optional(type[3]);
          if (known_length && module_.constant(chain[at]).value_or(~0U) < *known_length) {
            return;
          }
          const auto length = [&](Code& where) {
            return known_length ? where.number(*known_length) : shader_.addresses.asUnsigned(where, type[3]);
          };
          library_.call(code, "checkIndex",
                        {keyOf(FaultKind::kIndex, site), shader_.addresses.asUnsigned(code, chain[at]), length(code)});
          if (is_on_chip) {
            const Id fits = code.less(shader_.addresses.asUnsigned(code, chain[at]), length(code));
            is_inside = is_inside != 0 ? code.test(Op::OpLogicalAnd, {is_inside, fits}) : fits;
          }
          // No robustness feature guards this memory, and a device may be lost over it.
          if (is_on_chip && clamped_.emplace(&chain, at).second) {
            Code clamp = shader_.before(chain);
            const Id index = shader_.addresses.asUnsigned(clamp, chain[at]);
            shader_.replaceOperand(chain, at, clamp.select(clamp.less(index, length(clamp)), index, clamp.number(0)));
          }
        });
    // Clamped, it would spoil an element that other invocations use.
    if (is_inside != 0 && storage == spv::StorageClass::Workgroup && site.instruction->op() == Op::OpStore &&
        module_.definition(variable).op() == Op::OpVariable) {
      guardStore(shader_, *site.instruction, is_inside, variable, indices);
    }
  }

  void checkUnsizedIndex(Code& code, const AccessSite& site, Id slot) {
    forEachIndex(site.pointer, [&](const Instruction& chain, std::size_t at, const Instruction& type,
                                   const Instruction& holder) {
      const std::uint32_t stride = module_.decoration(type.result, spv::Decoration::ArrayStride).value_or(0);
      if (type.op() == Op::OpTypeRuntimeArray && holder.op() == Op::OpTypeStruct && stride != 0) {
        const auto start = module_.memberDecoration(holder.result, holder.from(2).size() - 1, spv::Decoration::Offset);
        library_.call(code, "checkUnsizedIndex",
                      {keyOf(FaultKind::kIndex, site), slot, code.number(start.value_or(0)), code.number(stride),
                       shader_.addresses.asUnsigned(code, chain[at])});
      }
    });
  }

  Rewriter& shader_;
  const Module& module_;
  Library library_;
  ByteExtents extents_;
  std::set<std::pair<const Instruction*, std::size_t>> clamped_;
};

CheckPlan planBounds(const DispatchFacts& facts) {
  CheckPlan plan{.result_words = shadow::kFaultTableWords, .read = readFaults};
  for (const hazards::BufferRange& range : facts.dispatch.ranges) {
    plan.parameters.push_back({std::min<std::uint64_t>(range.size_bytes, std::numeric_limits<std::uint32_t>::max())});
  }
  return plan;
}

Result<ShaderCheck> instrumentBounds(Rewriter& shader) {
  if ((shader.options.checks & hazards::kCheckBounds) == 0) {
    return ShaderCheck();
  }
  const std::uint32_t slots = shader.accesses.summary.buffers.size() + 1;
  return BoundsCode(shader).emit().map([&] { return ShaderCheck{slots, planBounds}; });
}

}  // namespace

KernelCheck outOfBounds() { return {instrumentBounds}; }

}  // namespace rollscope::spirv
