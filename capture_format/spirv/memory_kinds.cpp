#include "capture_format/spirv/memory_kinds.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "capture_format/spirv/buffer_layout.h"

namespace rollscope::spirv {
namespace {

using spv::StorageClass;

// Newer than the oldest headers that we build with.
constexpr auto kCooperativeMatrixLoadKhr = static_cast<Op>(4457);
constexpr auto kCooperativeMatrixStoreKhr = static_cast<Op>(4458);

bool returnsThroughPointer(const Module& module, const Instruction& call) {
  return (call[4] == GLSLstd450Modf || call[4] == GLSLstd450Frexp) &&
         module.definition(call[3]).text(2) == kGlslFunctions;
}

bool samples(Op op) {
  return (op >= Op::OpImageSampleImplicitLod && op <= Op::OpImageDrefGather) ||
         (op >= Op::OpImageSparseSampleImplicitLod && op <= Op::OpImageSparseDrefGather);
}

AccessSite accessThrough(const Module& module, const Instruction& instruction, Id pointer, std::uint32_t use) {
  const Instruction& texel = module.definition(pointer);
  return texel.op() == Op::OpImageTexelPointer ? AccessSite{&instruction, texel[3], use, true, texel[4]}
                                               : AccessSite{&instruction, pointer, use};
}

}  // namespace

bool isStorageImage(const Instruction& type) { return type.op() == Op::OpTypeImage && type[7] == 2; }

Space spaceOfImage(const Instruction& type) {
  return type[3] == static_cast<std::uint32_t>(spv::Dim::Buffer) ? Space::kTexelBuffer : Space::kImage;
}

std::vector<AccessSite> accessesBy(const Module& module, const Instruction& instruction) {
  const Op op = instruction.op();
  const auto through = [&](std::size_t operand, std::uint32_t use) {
    return accessThrough(module, instruction, instruction[operand], use);
  };
  if ((op >= Op::OpAtomicExchange && op <= Op::OpAtomicXor) || op == Op::OpAtomicFAddEXT || op == Op::OpAtomicFMinEXT ||
      op == Op::OpAtomicFMaxEXT) {
    return {through(3, kAtomicRead | kAtomicWrite)};
  }
  if (op == Op::OpCooperativeMatrixLoadNV || op == kCooperativeMatrixLoadKhr) {
    return {{&instruction, instruction[3], kRead, false}};
  }
  if (op == Op::OpCooperativeMatrixStoreNV || op == kCooperativeMatrixStoreKhr) {
    return {{&instruction, instruction[1], kWrite, false}};
  }
  if (op == Op::OpExtInst && returnsThroughPointer(module, instruction)) {
    return {through(6, kWrite)};
  }
  switch (op) {
    case Op::OpLoad:
      return module.storageClass(instruction[3]) == StorageClass::UniformConstant ? std::vector<AccessSite>()
                                                                                  : std::vector{through(3, kRead)};
    case Op::OpStore:
      return {through(1, kWrite)};
    case Op::OpCopyMemory:
      return {through(2, kRead), through(1, kWrite)};
    case Op::OpAtomicLoad:
      return {through(3, kAtomicRead)};
    case Op::OpAtomicStore:
      return {through(1, kAtomicWrite)};
    case Op::OpImageRead:
    case Op::OpImageSparseRead:
    case Op::OpImageFetch:
      return {{&instruction, instruction[3], kRead, true, instruction[4]}};
    case Op::OpImageWrite:
      return {{&instruction, instruction[1], kWrite, true, instruction[2]}};
    default:
      return samples(op) ? std::vector{through(3, kRead)} : std::vector<AccessSite>();
  }
}

bool isTracedPointer(const Module& module, Id pointer) {
  const StorageClass storage = module.storageClass(pointer);
  return storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
         storage == StorageClass::Workgroup ||
         (storage == StorageClass::UniformConstant && isStorageImage(imageTypeOf(module, pointer)));
}

const Instruction& imageTypeOf(const Module& module, Id value) {
  const Instruction* type = &module.definition(module.definition(value).type);
  type = type->op() == Op::OpTypePointer ? &module.definition((*type)[3]) : type;
  type = type->op() == Op::OpTypeArray || type->op() == Op::OpTypeRuntimeArray ? &module.definition((*type)[2]) : type;
  type = type->op() == Op::OpTypeSampledImage ? &module.definition((*type)[2]) : type;
  return type->op() == Op::OpTypeImage ? *type : module.definition(0);
}

bool isDescriptorArray(const Module& module, Id variable) {
  const Op op = module.definition(module.pointeeType(variable)).op();
  return (op == Op::OpTypeArray || op == Op::OpTypeRuntimeArray) &&
         module.storageClass(variable) != StorageClass::Workgroup;
}

// Compilers differ on whether a texel buffer is a buffer or an image.
bool covers(const Module& module, Id semantics, Space space) {
  using Mask = spv::MemorySemanticsMask;
  const auto has = [&](Mask mask) {
    return (module.constant(semantics).value_or(~0U) & static_cast<std::uint32_t>(mask)) != 0;
  };
  if (space == Space::kShared) {
    return has(Mask::WorkgroupMemory);
  }
  return (space != Space::kImage && has(Mask::UniformMemory)) ||
         ((space == Space::kImage || space == Space::kTexelBuffer) && has(Mask::ImageMemory));
}

bool hasSubgroupScope(const Module& module, const Instruction& barrier) {
  return module.constant(barrier[1]) == static_cast<std::uint32_t>(spv::Scope::Subgroup);
}

std::pair<Id, Id> fenceIn(const Module& module, const Instruction& instruction) {
  const Op op = instruction.op();
  if (op == Op::OpMemoryBarrier || op == Op::OpControlBarrier) {
    const std::size_t scope_at = op == Op::OpMemoryBarrier ? 1 : 2;
    return {instruction[scope_at], instruction[scope_at + 1]};
  }
  if (op < Op::OpAtomicLoad || op > Op::OpAtomicXor) {
    return {};
  }
  using Mask = spv::MemorySemanticsMask;
  constexpr auto kPublishes = static_cast<std::uint32_t>(Mask::Release) |
                              static_cast<std::uint32_t>(Mask::AcquireRelease) |
                              static_cast<std::uint32_t>(Mask::SequentiallyConsistent);
  const std::size_t scope_at = op == Op::OpAtomicStore ? 2 : 4;
  const bool publishes = (module.constant(instruction[scope_at + 1]).value_or(0) & kPublishes) != 0;
  return publishes ? std::pair(instruction[scope_at], instruction[scope_at + 1]) : std::pair<Id, Id>();
}

bool fencesDevice(const Module& module, const Instruction& instruction) {
  const auto [scope_id, semantics] = fenceIn(module, instruction);
  const auto scope = static_cast<spv::Scope>(module.constant(scope_id).value_or(0));
  return (scope == spv::Scope::Device || scope == spv::Scope::QueueFamily) &&
         covers(module, semantics, Space::kTexelBuffer);
}

BufferUse describeMemory(const Module& module, Id variable, std::uint32_t element) {
  using spv::Decoration;
  if (variable == kByAddress) {
    return {.space = Space::kAddress};
  }
  Id type = module.pointeeType(variable);
  BufferUse use{.set = module.decoration(variable, Decoration::DescriptorSet).value_or(0),
                .binding = module.decoration(variable, Decoration::Binding).value_or(0),
                .element = element,
                .name = module.name(variable)};
  if (module.storageClass(variable) == StorageClass::Workgroup) {
    const Instruction& array = module.definition(type);
    use.space = Space::kShared;
    // Blocks in shared memory alias each other.
    use.shared_bytes = module.decoration(type, Decoration::Block) ? 0 : packedBytes(module, type).value_or(0);
    use.element_bytes = array.op() == Op::OpTypeArray ? packedBytes(module, array[2]).value_or(0) : 0;
    return use;
  }
  type = isDescriptorArray(module, variable) ? module.definition(type)[2] : type;
  const Instruction& image = imageTypeOf(module, variable);
  const std::size_t members = image.words.empty() ? module.definition(type).from(2).size() : 0;
  if (!image.words.empty()) {
    use.space = spaceOfImage(image);
    use.sampled = !isStorageImage(image);
  } else if (use.name.empty()) {
    // A GLSL block without an instance name is known by its only member, or else by its block name.
    use.name = members == 1 ? module.memberName(type, 0) : module.name(type);
  }
  use.uniform =
      module.storageClass(variable) == StorageClass::Uniform && !module.decoration(type, Decoration::BufferBlock);
  if (members == 1) {
    use.element_bytes = module.decoration(module.definition(type)[2], Decoration::ArrayStride).value_or(0);
  }
  for (const Decoration kind : {Decoration::Coherent, Decoration::Volatile}) {
    use.coherent |= module.decoration(variable, kind).has_value();
    for (std::uint32_t member = 0; member < members; ++member) {
      use.coherent |= module.memberDecoration(type, member, kind).has_value();
    }
  }
  return use;
}

}  // namespace rollscope::spirv
