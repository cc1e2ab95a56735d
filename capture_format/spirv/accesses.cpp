#include "capture_format/spirv/accesses.h"

#include <algorithm>
#include <set>
#include <utility>

namespace rollscope::spirv {
namespace {

using spv::StorageClass;

constexpr std::uint32_t kAnyElement = ~0U;
constexpr std::size_t kTracingSteps = 4'000'000;

// The Vulkan memory model marks single accesses where GLSL's marks the buffer.
bool isCoherentAccess(const Instruction& instruction) {
  constexpr auto kMask = static_cast<std::uint32_t>(spv::MemoryAccessMask::NonPrivatePointer);
  return (instruction.op() == Op::OpLoad && (instruction[4] & kMask) != 0) ||
         (instruction.op() == Op::OpStore && (instruction[3] & kMask) != 0);
}

class AccessTracer {
 public:
  AccessTracer(const Module& module, const EntryPoint& entry)
      : module_(module), accesses_{.entry = entry, .summary = {.traits = kListsAllMemory}} {}

  ShaderAccesses trace() {
    const std::vector<Id> functions = module_.functionsCalledFrom(accesses_.entry.function);
    for (const Id function : functions) {
      linkCalls(function);
    }
    for (const Id function : functions) {
      for (const Instruction& instruction : module_.function(function)) {
        noteTraits(instruction);
        for (AccessSite& site : accessesBy(module_, instruction)) {
          noteUse(std::move(site));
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
      } else if (instruction.op() == Op::OpStore && isTracedPointer(module_, instruction[2])) {
        inflows_[instruction[1]].push_back(instruction[2]);
      }
    }
  }

  void noteTraits(const Instruction& instruction) {
    std::uint32_t& traits = accesses_.summary.traits;
    const Op op = instruction.op();
    for (const Id operand : atomic_results_.empty() || op == Op::OpLine ? Words{} : instruction.from(1)) {
      const auto result = atomic_results_.find(operand);
      traits |= result != atomic_results_.end() ? result->second : 0;
    }
    if (op != Op::OpMemoryBarrier && op != Op::OpLine && op != Op::OpExtInst &&
        std::exchange(after_shared_fence_, false) && op != Op::OpControlBarrier) {
      traits |= kFencesSharedMemoryAlone;
    }
    traits |= op == Op::OpControlBarrier && hasSubgroupScope(module_, instruction) ? kOrdersBuffersInSubgroups : 0;
    traits |= fencesDevice(module_, instruction) ? kFencesBuffersDeviceWide : 0;
    const Id semantics = fenceIn(module_, instruction).second;
    after_shared_fence_ |= semantics != 0 && op != Op::OpControlBarrier && covers(module_, semantics, Space::kShared);
  }

  void noteUse(AccessSite site) {
    const StorageClass storage = module_.storageClass(site.pointer);
    const Instruction& image = imageTypeOf(module_, site.pointer);
    std::uint32_t& traits = accesses_.summary.traits;
    if (!image.words.empty() && (storage == StorageClass::Max || storage == StorageClass::UniformConstant)) {
      site.space = spaceOfImage(image);
      traits |= isStorageImage(image) ? kUsesStorageImages : 0;
    } else if (storage == StorageClass::Workgroup) {
      site.space = Space::kShared;
      traits |= kUsesSharedMemory;
    } else if (storage == StorageClass::PhysicalStorageBuffer) {
      site.space = Space::kAddress;
      traits |= kUsesDeviceAddresses;
    } else if (storage != StorageClass::Uniform && storage != StorageClass::StorageBuffer) {
      traits |= storage == StorageClass::Max || storage == StorageClass::Image ? kUsesUntracedPointers : 0;
      return;
    }
    if ((site.use & kAtomicRead) != 0) {
      atomic_results_[site.instruction->result] =
          site.space == Space::kShared ? kUsesSharedAtomicResults : kUsesAtomicResults;
    }
    site_descriptors_.push_back(site.space == Space::kAddress ? std::set<Descriptor>{{kByAddress, 0}}
                                                              : descriptorsOf(site.pointer));
    accesses_.sites.push_back(std::move(site));
  }

  // A sampled image cannot race, so losing it hides less.
  void noteUntraced(Id value, std::uint32_t trait) {
    const Instruction& image = imageTypeOf(module_, value);
    accesses_.summary.traits |= image.words.empty() || isStorageImage(image) ? trait : kSamplesUntracedImages;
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
      if (source.op() == Op::OpVariable &&
          (isTracedPointer(module_, id) || module_.storageClass(id) == StorageClass::UniformConstant)) {
        descriptors.emplace(id,
                            isDescriptorArray(module_, id) ? module_.constant(first_index).value_or(kAnyElement) : 0);
        continue;
      }
      const std::vector<Id> sources = steps_ < kTracingSteps ? sourcesOf(source) : std::vector<Id>{};
      steps_ += sources.size();
      if (sources.empty() && source.op() != Op::OpConstantNull) {
        noteUntraced(pointer, kUsesUntracedPointers);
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
      case Op::OpSampledImage:
      case Op::OpImage:
        return {pointer[3]};
      case Op::OpSelect:
        return {pointer[4], pointer[5]};
      case Op::OpFunctionParameter:
        return inflows_[pointer.result];
      case Op::OpFunctionCall:
      case Op::OpLoad:
        return module_.storageClass(pointer[3]) == StorageClass::UniformConstant ? std::vector{pointer[3]}
                                                                                 : inflows_[pointer[3]];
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
      noteUntraced(descriptor.first, kIndexesLargeDescriptorArray);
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
      accesses_.summary.buffers.push_back(describeMemory(module_, descriptor.first, descriptor.second));
    }
    for (std::size_t index = 0; index < accesses_.sites.size(); ++index) {
      AccessSite& site = accesses_.sites[index];
      for (const Descriptor& descriptor : site_descriptors_[index]) {
        for (const Descriptor& element : expand(descriptor)) {
          site.buffers.push_back(indices[element]);
          BufferUse& buffer = accesses_.summary.buffers[site.buffers.back()];
          buffer.uses |= site.use;
          buffer.coherent |= isCoherentAccess(*site.instruction) || site.space == Space::kAddress;
          buffer.chosen_at_run_time |= descriptor.second == kAnyElement;
        }
      }
    }
  }

  const Module& module_;
  ShaderAccesses accesses_;
  std::vector<std::set<Descriptor>> site_descriptors_;
  // The values that flow into a parameter, out of a function, or into a variable that holds a pointer.
  std::unordered_map<Id, std::vector<Id>> inflows_;
  std::unordered_map<Id, std::uint32_t> atomic_results_;  // with the trait that using one gives
  bool after_shared_fence_ = false;
  std::size_t steps_ = 0;
};

}  // namespace

Result<ShaderAccesses> traceAccesses(const Module& module, std::string_view entry_name, spv::ExecutionModel model) {
  const EntryPoint* entry = module.entryPoint(entry_name, model);
  if (entry == nullptr) {
    return fail("the SPIR-V has no compute entry point named '" + std::string(entry_name) + "'");
  }
  return AccessTracer(module, *entry).trace();
}

}  // namespace rollscope::spirv
