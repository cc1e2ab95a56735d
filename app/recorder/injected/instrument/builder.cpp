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
    } else if (op == Op::OpExtInstImport && instruction.text(2) == kGlslFunctions) {
      glsl_functions_ = instruction.result;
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

Id Declarations::glslFunctions() {
  if (glsl_functions_ == 0) {
    WordList operands = textWords(kGlslFunctions);
    operands.insert(operands.begin(), glsl_functions_ = freshId());
    appendInstruction(imports_, Op::OpExtInstImport, operands);
  }
  return glsl_functions_;
}

Id Declarations::constant(std::uint32_t value) {
  const Id value_type = uintType();
  const auto [entry, added] = constants_.try_emplace(value, id_bound_);
  if (added) {
    appendInstruction(globals_, Op::OpConstant, {value_type, freshId(), value});
  }
  return entry->second;
}

void Declarations::add(Op op, const WordList& operands) {
  appendInstruction(op == Op::OpDecorate || op == Op::OpMemberDecorate ? annotations_ : globals_, op, operands);
  if (op == Op::OpVariable) {
    private_variables_.push_back(operands[1]);
  }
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

}  // namespace rollscope::spirv
