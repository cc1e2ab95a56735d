#include "capture_format/spirv/accesses.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <set>

namespace rollscope::spirv {
namespace {

using spv::StorageClass;

// Newer than the oldest headers that we build with.
constexpr auto kCooperativeMatrixLoadKhr = static_cast<Op>(4457);
constexpr auto kCooperativeMatrixStoreKhr = static_cast<Op>(4458);

constexpr std::uint32_t kAnyElement = ~0U;
constexpr std::size_t kTracingSteps = 4'000'000;

struct PointerUse {
  Id pointer;
  std::uint32_t use;
  bool known_extent = true;
};

bool returnsThroughPointer(const Module& module, const Instruction& call) {
  return (call[4] == GLSLstd450Modf || call[4] == GLSLstd450Frexp) &&
         module.definition(call[3]).text(2) == "GLSL.std.450";
}

std::vector<PointerUse> pointerUses(const Module& module, const Instruction& instruction) {
  const Op op = instruction.op();
  if ((op >= Op::OpAtomicExchange && op <= Op::OpAtomicXor) || op == Op::OpAtomicFAddEXT || op == Op::OpAtomicFMinEXT ||
      op == Op::OpAtomicFMaxEXT) {
    return {{instruction[3], kAtomicRead | kAtomicWrite}};
  }
  if (op == Op::OpCooperativeMatrixLoadNV || op == kCooperativeMatrixLoadKhr) {
    return {{instruction[3], kRead, false}};
  }
  if (op == Op::OpCooperativeMatrixStoreNV || op == kCooperativeMatrixStoreKhr) {
    return {{instruction[1], kWrite, false}};
  }
  if (op == Op::OpExtInst && returnsThroughPointer(module, instruction)) {
    return {{instruction[6], kWrite}};
  }
  switch (op) {
    case Op::OpLoad:
      return {{instruction[3], kRead}};
    case Op::OpStore:
      return {{instruction[1], kWrite}};
    case Op::OpCopyMemory:
      return {{instruction[2], kRead}, {instruction[1], kWrite}};
    case Op::OpAtomicLoad:
      return {{instruction[3], kAtomicRead}};
    case Op::OpAtomicStore:
      return {{instruction[1], kAtomicWrite}};
    default:
      return {};
  }
}

// The Vulkan memory model marks single accesses where GLSL's marks the buffer.
bool isCoherentAccess(const Instruction& instruction) {
  constexpr auto kMask = static_cast<std::uint32_t>(spv::MemoryAccessMask::NonPrivatePointer);
  return (instruction.op() == Op::OpLoad && (instruction[4] & kMask) != 0) ||
         (instruction.op() == Op::OpStore && (instruction[3] & kMask) != 0);
}

class AccessTracer {
 public:
  AccessTracer(const Module& module, const EntryPoint& entry) : module_(module), accesses_{.entry = entry} {}

  ShaderAccesses trace() {
    const std::vector<Id> functions = module_.functionsCalledFrom(accesses_.entry.function);
    for (const Id function : functions) {
      linkCalls(function);
    }
    for (const Id function : functions) {
      for (const Instruction& instruction : module_.function(function)) {
        noteTraits(instruction);
        for (const PointerUse& use : pointerUses(module_, instruction)) {
          noteUse(instruction, use);
        }
      }
    }
    listBuffers();
    return std::move(accesses_);
  }

 private:
  using Descriptor = std::pair<Id, std::uint32_t>;  // a variable and an element of it

  void linkCalls(Id function) {
    for (const Instruction& instruction : module_.function(function)) {
      if (instruction.op() == Op::OpReturnValue) {
        inflows_[function].push_back(instruction[1]);
      } else if (instruction.op() == Op::OpFunctionCall) {
        const std::vector<Id> parameters = module_.parametersFor(instruction);
        for (std::size_t index = 0; index < parameters.size(); ++index) {
          inflows_[parameters[index]].push_back(instruction[4 + index]);
        }
      } else if (instruction.op() == Op::OpStore && isBufferPointer(module_, instruction[2])) {
        inflows_[instruction[1]].push_back(instruction[2]);
      }
    }
  }

  void noteTraits(const Instruction& instruction) {
    std::uint32_t& traits = accesses_.summary.traits;
    const Op op = instruction.op();
    for (const Id operand : atomic_results_.empty() || op == Op::OpLine ? Words{} : instruction.from(1)) {
      traits |= atomic_results_.contains(operand) ? kUsesAtomicResults : 0;
    }
    if (op == Op::OpImageRead || op == Op::OpImageWrite || op == Op::OpImageTexelPointer) {
      traits |= kUsesStorageImages;
    } else if (op == Op::OpControlBarrier && hasScope(instruction[1], spv::Scope::Subgroup)) {
      traits |= kOrdersBuffersInSubgroups;
    } else if (op == Op::OpMemoryBarrier) {
      noteFence(instruction[1], instruction[2]);
    } else if (op >= Op::OpAtomicLoad && op <= Op::OpAtomicXor) {
      const std::size_t scope_at = op == Op::OpAtomicStore ? 2 : 4;
      // Only release semantics show an intent to publish: some compilers make every atomic AcquireRelease.
      constexpr auto kRelease = static_cast<std::uint32_t>(spv::MemorySemanticsMask::Release);
      if ((module_.constant(instruction[scope_at + 1]).value_or(0) & kRelease) != 0) {
        noteFence(instruction[scope_at], instruction[scope_at + 1]);
      }
    }
  }

  void noteFence(Id scope, Id semantics) {
    if (coversBuffers(module_, semantics) &&
        (hasScope(scope, spv::Scope::Device) || hasScope(scope, spv::Scope::QueueFamily))) {
      accesses_.summary.traits |= kFencesBuffersDeviceWide;
    }
  }

  bool hasScope(Id id, spv::Scope scope) const { return module_.constant(id) == static_cast<std::uint32_t>(scope); }

  void noteUse(const Instruction& instruction, const PointerUse& use) {
    switch (module_.storageClass(use.pointer)) {
      case StorageClass::Uniform:
      case StorageClass::StorageBuffer:
        accesses_.sites.push_back({&instruction, use.pointer, use.use, use.known_extent});
        site_descriptors_.push_back(descriptorsOf(use.pointer));
        if ((use.use & kAtomicRead) != 0) {
          atomic_results_.insert(instruction.result);
        }
        break;
      case StorageClass::Workgroup:
        accesses_.summary.traits |= kUsesSharedMemory;
        break;
      case StorageClass::PhysicalStorageBuffer:
        accesses_.summary.traits |= kUsesDeviceAddresses;
        break;
      case StorageClass::Max:
        accesses_.summary.traits |= kUsesUntracedPointers;
        break;
      default:
        break;
    }
  }

  // Walks back from a pointer. The first index of the chain nearest the variable picks the descriptor.
  std::set<Descriptor> descriptorsOf(Id pointer) {
    std::set<Descriptor> descriptors;
    std::set<std::pair<Id, Id>> seen;
    std::vector<std::pair<Id, Id>> pending{{pointer, 0}};
    while (!pending.empty()) {
      const auto [id, first_index] = pending.back();
      pending.pop_back();
      if (!seen.emplace(id, first_index).second) {
        continue;
      }
      const Instruction& source = module_.definition(id);
      if (source.op() == Op::OpVariable && isBufferPointer(module_, id)) {
        descriptors.emplace(id,
                            isDescriptorArray(module_, id) ? module_.constant(first_index).value_or(kAnyElement) : 0);
        continue;
      }
      const std::vector<Id> sources = steps_ < kTracingSteps ? sourcesOf(source) : std::vector<Id>{};
      steps_ += sources.size();
      if (sources.empty() && source.op() != Op::OpConstantNull) {
        accesses_.summary.traits |= kUsesUntracedPointers;
      }
      for (const Id next : sources) {
        pending.emplace_back(next, source.isAccessChain() && source[4] != 0 ? source[4] : first_index);
      }
    }
    return descriptors;
  }

  std::vector<Id> sourcesOf(const Instruction& pointer) {
    switch (pointer.op()) {
      case Op::OpAccessChain:
      case Op::OpInBoundsAccessChain:
      case Op::OpPtrAccessChain:
      case Op::OpCopyObject:
        return {pointer[3]};
      case Op::OpSelect:
        return {pointer[4], pointer[5]};
      case Op::OpFunctionParameter:
        return inflows_[pointer.result];
      case Op::OpFunctionCall:
      case Op::OpLoad:
        return inflows_[pointer[3]];
      case Op::OpPhi: {
        std::vector<Id> values;
        for (std::size_t at = 3; at < pointer.words.size(); at += 2) {
          values.push_back(pointer[at]);
        }
        return values;
      }
      default:
        return {};
    }
  }

  std::vector<Descriptor> expand(const Descriptor& descriptor) {
    if (descriptor.second != kAnyElement) {
      return {descriptor};
    }
    const Instruction& array = module_.definition(module_.pointeeType(descriptor.first));
    const std::uint32_t length = array.op() == Op::OpTypeArray ? module_.constant(array[3]).value_or(0) : 0;
    if (length == 0 || length > kLargestDescriptorArray) {
      accesses_.summary.traits |= kIndexesLargeDescriptorArray;
      return {};
    }
    std::vector<Descriptor> elements;
    for (std::uint32_t element = 0; element < length; ++element) {
      elements.emplace_back(descriptor.first, element);
    }
    return elements;
  }

  void listBuffers() {
    std::map<Descriptor, std::uint32_t> indices;
    for (const auto& descriptors : site_descriptors_) {
      for (const Descriptor& descriptor : descriptors) {
        for (const Descriptor& element : expand(descriptor)) {
          indices.emplace(element, 0);
        }
      }
    }
    for (auto& [descriptor, index] : indices) {
      index = accesses_.variables.size();
      accesses_.variables.push_back(descriptor.first);
      accesses_.summary.buffers.push_back(describe(descriptor));
    }
    for (std::size_t index = 0; index < accesses_.sites.size(); ++index) {
      AccessSite& site = accesses_.sites[index];
      for (const Descriptor& descriptor : site_descriptors_[index]) {
        for (const Descriptor& element : expand(descriptor)) {
          site.buffers.push_back(indices[element]);
          BufferUse& buffer = accesses_.summary.buffers[site.buffers.back()];
          buffer.uses |= site.use;
          buffer.coherent |= isCoherentAccess(*site.instruction);
          buffer.chosen_at_run_time |= descriptor.second == kAnyElement;
        }
      }
    }
  }

  BufferUse describe(const Descriptor& descriptor) const {
    using spv::Decoration;
    const Id variable = descriptor.first;
    Id block = module_.pointeeType(variable);
    if (isDescriptorArray(module_, variable)) {
      block = module_.definition(block)[2];
    }
    BufferUse buffer{
        .set = module_.decoration(variable, Decoration::DescriptorSet).value_or(0),
        .binding = module_.decoration(variable, Decoration::Binding).value_or(0),
        .element = descriptor.second,
        .name = module_.name(variable),
        .uniform = module_.storageClass(variable) == StorageClass::Uniform &&
                   !module_.decoration(block, Decoration::BufferBlock),
    };
    // A GLSL block without an instance name is known by its only member, or else by its block name.
    const std::size_t members = module_.definition(block).from(2).size();
    if (buffer.name.empty()) {
      buffer.name = members == 1 ? module_.firstMemberName(block) : module_.name(block);
    }
    if (members == 1) {
      buffer.element_bytes = module_.decoration(module_.definition(block)[2], Decoration::ArrayStride).value_or(0);
    }
    for (const Decoration kind : {Decoration::Coherent, Decoration::Volatile}) {
      buffer.coherent |= module_.decoration(variable, kind).has_value();
      for (std::uint32_t member = 0; member < members; ++member) {
        buffer.coherent |= module_.memberDecoration(block, member, kind).has_value();
      }
    }
    return buffer;
  }

  const Module& module_;
  ShaderAccesses accesses_;
  std::vector<std::set<Descriptor>> site_descriptors_;
  // The values that flow into a parameter, out of a function, or into a variable that holds a pointer.
  std::unordered_map<Id, std::vector<Id>> inflows_;
  std::set<Id> atomic_results_;
  std::size_t steps_ = 0;
};

}  // namespace

bool isBufferPointer(const Module& module, Id pointer) {
  const StorageClass storage = module.storageClass(pointer);
  return storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer;
}

bool isDescriptorArray(const Module& module, Id variable) {
  const Op op = module.definition(module.pointeeType(variable)).op();
  return op == Op::OpTypeArray || op == Op::OpTypeRuntimeArray;
}

bool coversBuffers(const Module& module, Id semantics) {
  constexpr auto kBuffers = static_cast<std::uint32_t>(spv::MemorySemanticsMask::UniformMemory);
  return (module.constant(semantics).value_or(kBuffers) & kBuffers) != 0;
}

Result<ShaderAccesses> traceAccesses(const Module& module, std::string_view entry_name) {
  const EntryPoint* entry = module.computeEntryPoint(entry_name);
  if (entry == nullptr) {
    return fail("the SPIR-V has no compute entry point named '" + std::string(entry_name) + "'");
  }
  return AccessTracer(module, *entry).trace();
}

}  // namespace rollscope::spirv
