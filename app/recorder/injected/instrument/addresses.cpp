#include "app/recorder/injected/instrument/addresses.h"

#include <algorithm>

namespace rollscope::spirv {
namespace {

constexpr int kDeepestPointer = 64;
constexpr std::size_t kAddressSteps = 200'000;
constexpr const char* kVariablePointerReason = "it computes a pointer in a way that cannot be followed";

}  // namespace

Result<Address> AddressCode::addressOf(Code& code, Id pointer, int depth) {
  const Instruction& source = module_.definition(pointer);
  steps_ += source.words.size();
  if (depth > kDeepestPointer || steps_ > kAddressSteps) {
    return fail("it has too many accesses");
  }
  switch (source.op()) {
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
      return follow(code, source, depth);
    case Op::OpCopyObject:
    case Op::OpSampledImage:
    case Op::OpImage:
      return addressOf(code, source[3], depth + 1);
    case Op::OpLoad:
      if (module_.storageClass(source[3]) != spv::StorageClass::UniformConstant) {
        break;
      }
      return addressOf(code, source[3], depth + 1);
    case Op::OpVariable:
      if (isDescriptorArray(module_, pointer)) {
        break;
      }
      return Address{slotOf(code, pointer, 0), code.number(0), typeAt(pointer)};
    case Op::OpFunctionParameter: {
      if (!isTracedPointer(module_, pointer)) {
        break;
      }
      const auto [slot, offset] = parameterVariables(code, pointer);
      return Address{code.load(slot), code.load(offset), typeAt(pointer)};
    }
    case Op::OpSelect: {
      const auto first = addressOf(code, source[4], depth + 1);
      const auto second = addressOf(code, source[5], depth + 1);
      if (!first || !second) {
        break;
      }
      return Address{code.select(source[3], first->slot, second->slot),
                     code.select(source[3], first->offset_bytes, second->offset_bytes), first->type};
    }
    default:
      break;
  }
  return fail(kVariablePointerReason);
}

Result<Address> AddressCode::follow(Code& code, const Instruction& chain, int depth) {
  const Id base = chain[3];
  const bool picks_descriptor = module_.definition(base).op() == Op::OpVariable && isDescriptorArray(module_, base);
  Result<Address> address =
      picks_descriptor
          ? Address{slotOf(code, base, chain[4]), code.number(0), {module_.definition(module_.pointeeType(base))[2]}}
          : addressOf(code, base, depth + 1);
  if (!address) {
    return address;
  }
  for (const Id index : chain.from(picks_descriptor ? 5 : 4)) {
    const auto step = stepInto(module_, address->type, module_.constant(index).value_or(0));
    if (!step) {
      return fail("the layout of a variable is unknown");
    }
    Id distance = code.number(step->offset);
    if (step->stride != 0) {
      // An index far out of bounds, such as 0 - 1, must not wrap round into the buffer.
      const Id bounded = code.atMost(asUnsigned(code, index), kLargestBufferBytes / step->stride + 1);
      distance = code.multiply(bounded, code.number(step->stride));
    }
    *address = {address->slot, code.add(address->offset_bytes, distance), step->child};
  }
  return address;
}

LaidOutType AddressCode::typeAt(Id pointer, int depth) const {
  const LaidOutType plain{.type = module_.pointeeType(pointer),
                          .packed = module_.storageClass(pointer) == spv::StorageClass::Workgroup};
  const Instruction& chain = module_.definition(pointer);
  if (!chain.isAccessChain() || depth > kDeepestPointer) {
    return plain;
  }
  LaidOutType type = typeAt(chain[3], depth + 1);
  for (const Id index : chain.from(4)) {
    const auto step = stepInto(module_, type, module_.constant(index).value_or(0));
    if (!step) {
      return plain;
    }
    type = step->child;
  }
  return type;
}

Id AddressCode::slotOf(Code& code, Id variable, Id element) {
  const std::vector<Id>& variables = accesses_.variables;
  const auto [first, last] = std::equal_range(variables.begin(), variables.end(), variable);
  const auto constant = element == 0 ? std::optional(0U) : module_.constant(element);
  for (auto entry = first; entry != last; ++entry) {
    const auto slot = static_cast<std::uint32_t>(entry - variables.begin());
    const BufferUse& buffer = accesses_.summary.buffers[slot];
    if (constant == buffer.element) {
      return code.number(slot);
    }
    if (!constant && buffer.chosen_at_run_time) {
      return code.add(code.number(slot), code.atMost(asUnsigned(code, element), last - entry - 1));
    }
  }
  return code.number(variables.size());
}

Id AddressCode::asUnsigned(Code& code, Id index) const {
  const Instruction& type = module_.definition(module_.definition(index).type);
  if (type[2] != 32) {
    return code.value(Op::OpUConvert, {index});
  }
  return type[3] == 0 ? index : code.value(Op::OpBitcast, {index});
}

const std::pair<Id, Id>& AddressCode::parameterVariables(Code& code, Id parameter) {
  const auto [entry, added] = parameters_.try_emplace(parameter);
  if (added) {
    entry->second = {code.declare.privateVariable(), code.declare.privateVariable()};
  }
  return entry->second;
}

Status AddressCode::passPointers(Code& code, const Instruction& call) {
  const std::vector<Id> parameters = module_.parametersFor(call);
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (!isTracedPointer(module_, parameters[index])) {
      continue;
    }
    const auto address = addressOf(code, call[4 + index]);
    if (!address) {
      return fail(address.error());
    }
    if (address->type.matrix_stride != 0) {
      return fail("it passes a pointer to a matrix in a buffer to a function");
    }
    const auto [slot, offset] = parameterVariables(code, parameters[index]);
    code.store(slot, address->slot);
    code.store(offset, address->offset_bytes);
  }
  return {};
}

}  // namespace rollscope::spirv
