#include "app/recorder/injected/instrument/builder.h"

namespace rollscope::spirv {

void appendInstruction(WordList& out, Op op, const WordList& operands) {
  out.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | word(op));
  out.insert(out.end(), operands.begin(), operands.end());
}

WordList textWords(std::string_view text) {
  WordList words(text.size() / 4 + 1);
  text.copy(reinterpret_cast<char*>(words.data()), text.size());
  return words;
}

Declarations::Declarations(const Module& module) : id_bound_(module.idBound()) {
  for (const Instruction& instruction : module.instructions()) {
    const Op op = instruction.op();
    if ((op >= Op::OpTypeVoid && op <= Op::OpTypeVector) || op == Op::OpTypeFunction) {
      const Words operands = instruction.from(2);
      types_.emplace(std::pair(op, WordList(operands.begin(), operands.end())), instruction.result);
    }
  }
}

Id Declarations::type(Op op, const WordList& operands) {
  const auto [entry, added] = types_.try_emplace({op, operands}, id_bound_);
  if (added) {
    WordList all{freshId()};
    all.insert(all.end(), operands.begin(), operands.end());
    appendInstruction(globals_, op, all);
  }
  return entry->second;
}

Id Declarations::arrayPointerType(Id element, std::uint32_t stride_bytes) {
  const Id array = type(Op::OpTypeRuntimeArray, {element});
  const Id block = type(Op::OpTypeStruct, {array});
  appendInstruction(annotations_, Op::OpDecorate, {array, word(spv::Decoration::ArrayStride), stride_bytes});
  appendInstruction(annotations_, Op::OpDecorate, {block, word(spv::Decoration::Block)});
  appendInstruction(annotations_, Op::OpMemberDecorate, {block, 0, word(spv::Decoration::Offset), 0});
  return pointerType(spv::StorageClass::PhysicalStorageBuffer, block);
}

Id Declarations::constant(std::uint32_t value) {
  const Id value_type = uintType();
  const auto [entry, added] = constants_.try_emplace(value, id_bound_);
  if (added) {
    appendInstruction(globals_, Op::OpConstant, {value_type, freshId(), value});
  }
  return entry->second;
}

Id Declarations::vectorConstant(std::uint32_t x, std::uint32_t y) {
  const Id id = freshId();
  appendInstruction(globals_, Op::OpConstantComposite, {vectorType(2), id, constant(x), constant(y)});
  return id;
}

Id Declarations::privateVariable() {
  constexpr auto kPrivate = spv::StorageClass::Private;
  const Id id = private_variables_.emplace_back(freshId());
  appendInstruction(globals_, Op::OpVariable, {pointerType(kPrivate, uintType()), id, word(kPrivate), constant(0)});
  return id;
}

Id Declarations::builtInVariable(spv::BuiltIn built_in, Id value_type) {
  constexpr auto kInput = spv::StorageClass::Input;
  const Id id = freshId();
  appendInstruction(globals_, Op::OpVariable, {pointerType(kInput, value_type), id, word(kInput)});
  appendInstruction(annotations_, Op::OpDecorate, {id, word(spv::Decoration::BuiltIn), word(built_in)});
  return id;
}

Id Code::typed(Op op, Id type, const WordList& operands) {
  WordList all{type, declare.freshId()};
  all.insert(all.end(), operands.begin(), operands.end());
  statement(op, all);
  return all[1];
}

void Code::call(Id function, WordList arguments) {
  arguments.insert(arguments.begin(), function);
  typed(Op::OpFunctionCall, declare.voidType(), arguments);
}

void Code::startBlock(Id label) {
  statement(Op::OpLabel, {label});
  block_ = label;
}

void Code::function(Id id, const std::vector<Id>& parameter_types,
                    const std::function<void(const std::vector<Id>&)>& body) {
  WordList signature{declare.voidType()};
  signature.insert(signature.end(), parameter_types.begin(), parameter_types.end());
  statement(Op::OpFunction, {declare.voidType(), id, 0, declare.type(Op::OpTypeFunction, signature)});
  std::vector<Id> parameters;
  parameters.reserve(parameter_types.size());
  for (const Id type : parameter_types) {
    parameters.push_back(typed(Op::OpFunctionParameter, type, {}));
  }
  startBlock(declare.freshId());
  body(parameters);
  statement(Op::OpReturn);
  statement(Op::OpFunctionEnd);
}

void Code::when(Id condition, const std::function<void()>& body) {
  const Id taken = declare.freshId();
  const Id merge = declare.freshId();
  statement(Op::OpSelectionMerge, {merge, 0});
  statement(Op::OpBranchConditional, {condition, taken, merge});
  startBlock(taken);
  body();
  statement(Op::OpBranch, {merge});
  startBlock(merge);
}

Id Code::whenElse(Id condition, const std::function<Id()>& body, Id otherwise) {
  WordList sources{otherwise, block_};
  when(condition, [&] {
    sources.push_back(body());
    sources.push_back(block_);
  });
  return value(Op::OpPhi, sources);
}

// Runs at least once.
void Code::repeat(Id count, const std::function<void(Id)>& body) {
  const Id before = block_;
  const Id header = declare.freshId();
  const Id inside = declare.freshId();
  const Id latch = declare.freshId();
  const Id merge = declare.freshId();
  const Id next = declare.freshId();
  statement(Op::OpBranch, {header});
  startBlock(header);
  const Id index = value(Op::OpPhi, {number(0), before, next, latch});
  statement(Op::OpLoopMerge, {merge, latch, word(spv::LoopControlMask::DontUnroll)});
  statement(Op::OpBranch, {inside});
  startBlock(inside);
  body(index);
  statement(Op::OpBranch, {latch});
  startBlock(latch);
  statement(Op::OpIAdd, {declare.uintType(), next, index, number(1)});
  statement(Op::OpBranchConditional, {less(next, count), header, merge});
  startBlock(merge);
}

}  // namespace rollscope::spirv
