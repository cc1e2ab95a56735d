#include "capture_format/spirv/module.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace rollscope::spirv {
namespace {

constexpr Id kLargestIdBound = 0x3FFFFF;  // the specification's universal limit

constexpr int kMostConstantSteps = 256;

// The signed operators are right only where both kinds agree.
std::optional<std::uint32_t> applyOperator(Op op, std::uint32_t a, std::uint32_t b) {
  const auto given = [](bool is_defined, std::uint32_t value) {
    return is_defined ? std::optional(value) : std::nullopt;
  };
  const bool positive = (a | b) >> 31 == 0;
  switch (op) {
    case Op::OpSelect:
      return b;
    case Op::OpIAdd:
      return a + b;
    case Op::OpISub:
      return a - b;
    case Op::OpIMul:
      return a * b;
    case Op::OpUDiv:
    case Op::OpSDiv:
      return given(positive && b != 0, a / std::max(b, 1U));
    case Op::OpUMod:
    case Op::OpSMod:
      return given(positive && b != 0, a % std::max(b, 1U));
    case Op::OpShiftLeftLogical:
      return a << b % 32;
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic:
      return given(positive, a >> b % 32);
    case Op::OpBitwiseAnd:
      return a & b;
    case Op::OpBitwiseOr:
      return a | b;
    case Op::OpIEqual:
      return a == b;
    case Op::OpINotEqual:
      return a != b;
    case Op::OpULessThan:
    case Op::OpSLessThan:
      return given(positive, a < b);
    case Op::OpUGreaterThan:
    case Op::OpSGreaterThan:
      return given(positive, a > b);
    default:
      return std::nullopt;
  }
}

Instruction decodeInstruction(Words words) {
  Instruction instruction{words};
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(instruction.op(), &has_result, &has_type);
  instruction.type = has_type ? instruction[1] : 0;
  instruction.result = has_result ? instruction[has_type ? 2 : 1] : 0;
  return instruction;
}

}  // namespace

std::string Instruction::text(std::size_t index) const {
  const std::string_view rest = asText(asBytes(from(index)));
  return std::string(rest.substr(0, rest.find('\0')));
}

Result<Module> Module::parse(Words words) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber) {
    return fail("the code is not SPIR-V");
  }
  Module module;
  module.words_ = words;
  if (module.idBound() > kLargestIdBound) {
    return fail("the SPIR-V declares " + std::to_string(module.idBound()) + " ids, more than the format allows");
  }
  for (std::size_t at = kHeaderWords; at < words.size();) {
    const std::size_t size = words[at] >> spv::WordCountShift;
    if (size == 0 || size > words.size() - at) {
      return fail("the SPIR-V instruction at word " + std::to_string(at) + " declares " + std::to_string(size) +
                  " words but " + std::to_string(words.size() - at) + " remain");
    }
    module.instructions_.push_back(decodeInstruction(words.subspan(at, size)));
    at += size;
  }
  if (const Status indexed = module.indexInstructions(); !indexed) {
    return fail(indexed.error());
  }
  return module;
}

Status Module::indexInstructions() {
  Id open_function = 0;
  for (std::size_t index = 0; index < instructions_.size(); ++index) {
    Instruction& instruction = instructions_[index];
    // An instruction of a later SPIR-V gives a value if it starts with a type and a new id.
    if (const Op first = definition(instruction[1]).op(); instruction.result == 0 && open_function != 0 &&
                                                          first >= Op::OpTypeVoid && first <= Op::OpTypePointer &&
                                                          definition(instruction[2]).words.empty()) {
      instruction.type = instruction[1];
      instruction.result = instruction[2];
    }
    if (instruction.result != 0 &&
        (instruction.result >= idBound() || !definitions_.emplace(instruction.result, index).second)) {
      return fail("SPIR-V id " + std::to_string(instruction.result) + " is out of range or defined twice");
    }
    switch (instruction.op()) {
      case Op::OpEntryPoint: {
        const std::string entry_name = instruction.text(3);
        entry_points_.push_back(
            {instruction[2], entry_name, instruction.from(4 + entry_name.size() / 4), instruction[1]});
        break;
      }
      case Op::OpName:
        names_[instruction[1]] = index;
        break;
      case Op::OpMemberName:
        member_names_[{instruction[1], instruction[2]}] = index;
        break;
      case Op::OpDecorate:
        decorations_[{instruction[1], kNoMember, instruction[2]}] = instruction[3];
        break;
      case Op::OpMemberDecorate:
        decorations_[{instruction[1], instruction[2], instruction[3]}] = instruction[4];
        break;
      case Op::OpDecorationGroup:
        return fail("the SPIR-V uses decoration groups, which are deprecated");
      case Op::OpFunction:
        open_function = instruction.result;
        break;
      case Op::OpFunctionEnd:
        if (open_function != 0) {
          function_ends_[std::exchange(open_function, 0)] = index + 1;
        }
        break;
      default:
        break;
    }
  }
  return {};
}

const EntryPoint* Module::entryPoint(std::string_view name, spv::ExecutionModel model) const {
  for (const EntryPoint& entry : entry_points_) {
    if (entry.name == name && entry.model == static_cast<std::uint32_t>(model) && !function(entry.function).empty()) {
      return &entry;
    }
  }
  return nullptr;
}

// A constant decorated as WorkgroupSize overrides the entry point's own size.
std::array<std::uint32_t, 3> Module::workgroupSize(std::string_view entry_name) const {
  const EntryPoint* entry = entryPoint(entry_name);
  const auto constants = [&](const Instruction& list) {
    return std::array{constant(list[3]).value_or(0), constant(list[4]).value_or(0), constant(list[5]).value_or(0)};
  };
  std::array<std::uint32_t, 3> size{};
  for (const Instruction& instruction : instructions()) {
    const bool of_entry = entry != nullptr && instruction[1] == entry->function;
    const auto mode = static_cast<spv::ExecutionMode>(instruction[2]);
    if (instruction.op() == Op::OpExecutionMode && of_entry && mode == spv::ExecutionMode::LocalSize) {
      size = {instruction[3], instruction[4], instruction[5]};
    } else if (instruction.op() == Op::OpExecutionModeId && of_entry && mode == spv::ExecutionMode::LocalSizeId) {
      size = constants(instruction);
    } else if (instruction.op() == Op::OpDecorate &&
               static_cast<spv::Decoration>(instruction[2]) == spv::Decoration::BuiltIn &&
               static_cast<spv::BuiltIn>(instruction[3]) == spv::BuiltIn::WorkgroupSize) {
      return constants(definition(instruction[1]));
    }
  }
  return size;
}

const Instruction& Module::definition(Id id) const {
  static const Instruction kNothing;
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? kNothing : instructions_[found->second];
}

std::span<const Instruction> Module::function(Id id) const {
  const auto end = function_ends_.find(id);
  if (end == function_ends_.end()) {
    return {};
  }
  return {&definition(id), instructions_.data() + end->second};
}

std::vector<Id> Module::functionsCalledFrom(Id function_id) const {
  std::vector<Id> functions{function_id};
  std::unordered_set<Id> seen{function_id};
  for (std::size_t next = 0; next < functions.size(); ++next) {
    for (const Instruction& instruction : function(functions[next])) {
      if (instruction.op() == Op::OpFunctionCall && seen.insert(instruction[3]).second) {
        functions.push_back(instruction[3]);
      }
    }
  }
  return functions;
}

std::vector<Id> Module::parametersFor(const Instruction& call) const {
  std::vector<Id> parameters;
  for (const Instruction& instruction : function(call[3])) {
    if (instruction.op() == Op::OpLabel || parameters.size() == call.from(4).size()) {
      break;
    }
    if (instruction.op() == Op::OpFunctionParameter) {
      parameters.push_back(instruction.result);
    }
  }
  return parameters;
}

std::optional<std::uint32_t> Module::decoration(Id id, spv::Decoration kind) const {
  return memberDecoration(id, kNoMember, kind);
}

std::optional<std::uint32_t> Module::memberDecoration(Id structure, std::uint32_t member, spv::Decoration kind) const {
  const auto found = decorations_.find({structure, member, static_cast<std::uint32_t>(kind)});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::string Module::name(Id id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? std::string() : instructions_[found->second].text(2);
}

std::string Module::memberName(Id structure, std::uint32_t member) const {
  const auto found = member_names_.find({structure, member});
  const std::string text = found == member_names_.end() ? std::string() : instructions_[found->second].text(3);
  // Tint makes each WGSL variable NAME the member "inner" of a structure NAME_block.
  const std::string wrapper = text == "inner" ? name(structure) : "";
  const std::size_t suffix = wrapper.rfind("_block");
  return suffix != std::string::npos ? wrapper.substr(0, suffix) : text;
}

std::optional<std::uint32_t> Module::constant(Id id) const {
  int steps_left = kMostConstantSteps;
  return definition(definition(id).type).op() == Op::OpTypeInt ? evaluate(id, steps_left) : std::nullopt;
}

std::optional<std::uint32_t> Module::evaluate(Id id, int& steps_left) const {
  const Instruction& value = definition(id);
  if (--steps_left < 0) {
    return std::nullopt;
  }
  switch (value.op()) {
    case Op::OpConstant:
    case Op::OpConstantNull:
      return value[3];
    case Op::OpSpecConstantTrue:
    case Op::OpSpecConstantFalse:
    case Op::OpSpecConstant: {
      const auto constant_id = decoration(id, spv::Decoration::SpecId);
      const auto chosen = constant_id ? specialized_.find(*constant_id) : specialized_.end();
      return chosen != specialized_.end() ? chosen->second : (value.op() == Op::OpSpecConstantTrue ? 1 : value[3]);
    }
    case Op::OpSpecConstantOp:
      break;
    default:
      return std::nullopt;
  }
  const auto op = static_cast<Op>(value[3]);
  if (op == Op::OpCompositeExtract) {
    const Instruction& list = definition(value[4]);
    const bool is_list = list.op() == Op::OpSpecConstantComposite || list.op() == Op::OpConstantComposite;
    return is_list ? evaluate(list[std::size_t{3} + value[5]], steps_left) : std::nullopt;
  }
  const auto first = evaluate(value[4], steps_left);
  const auto second = first ? evaluate(value[op == Op::OpSelect && *first == 0 ? 6 : 5], steps_left) : std::nullopt;
  return first && second ? applyOperator(op, *first, *second) : std::nullopt;
}

spv::StorageClass Module::storageClass(Id pointer) const {
  const Instruction& type = definition(definition(pointer).type);
  return type.op() == Op::OpTypePointer && type[2] < static_cast<std::uint32_t>(spv::StorageClass::Max)
             ? static_cast<spv::StorageClass>(type[2])
             : spv::StorageClass::Max;
}

}  // namespace rollscope::spirv
