#include "app/recorder/injected/instrument/library.h"

#include <spirv-tools/libspirv.hpp>
#include <unordered_map>

namespace rollscope::spirv {
namespace {

class Linker {
 public:
  Linker(const Module& library, const WordList& constants, spv::Scope scope, Declarations& declare, WordList& functions)
      : library_(library), constants_(constants), scope_(scope), declare_(declare), functions_(functions) {}

  // Decorations come before what they decorate, so whatever is shared with the shader gets its id first.
  void run() {
    for (const Instruction& instruction : library_.instructions()) {
      share(instruction);
    }
#ifndef ROLLSCOPE_NO_SPIRV_TOOLS
    const auto on_instruction = [](void* self, const spv_parsed_instruction_t* instruction) {
      static_cast<Linker*>(self)->copy(*instruction);
      return SPV_SUCCESS;
    };
    const spvtools::Context context(SPV_ENV_UNIVERSAL_1_3);
    spvBinaryParse(context.CContext(), this, library_.words().data(), library_.words().size(), nullptr, on_instruction,
                   nullptr);
#endif
  }

  Id renamed(Id id) {
    const auto shared = shared_.find(id);
    Id& copied = copied_[id];
    copied = shared != shared_.end() ? shared->second : (copied != 0 ? copied : declare_.freshId());
    return copied;
  }

 private:
  void share(const Instruction& instruction) {
    const Op op = instruction.op();
    if ((op >= Op::OpTypeVoid && op <= Op::OpTypeVector) || op == Op::OpTypeFunction) {
      WordList operands(instruction.from(2).begin(), instruction.from(2).end());
      for (Id& id :
           std::span(operands).first(op == Op::OpTypeFunction ? operands.size() : (op == Op::OpTypeVector ? 1 : 0))) {
        id = renamed(id);
      }
      shared_[instruction.result] = declare_.type(op, operands);
    } else if (op == Op::OpExtInstImport) {
      shared_[instruction.result] = declare_.glslFunctions();
    } else if (op == Op::OpSpecConstant) {
      shared_[instruction.result] = declare_.constant(
          constants_.at(library_.decoration(instruction.result, spv::Decoration::SpecId).value_or(0)));
    }
  }

  void copy(const spv_parsed_instruction_t& instruction) {
    const auto op = static_cast<Op>(instruction.opcode);
    function_ = op == Op::OpFunction ? instruction.result_id : function_;
    const bool is_decoration = op == Op::OpDecorate || op == Op::OpMemberDecorate;
    if ((op < Op::OpTypeVoid && function_ == 0) || function_ == library_.entryPoint("main")->function ||
        shared_.contains(is_decoration ? instruction.words[1] : instruction.result_id)) {
      return;
    }
    WordList operands(instruction.words + 1, instruction.words + instruction.num_words);
    for (const spv_parsed_operand_t& operand : std::span(instruction.operands, instruction.num_operands)) {
      std::uint32_t& value = operands[operand.offset - 1];
      if (operand.type == SPV_OPERAND_TYPE_SCOPE_ID) {
        value = declare_.constant(word(scope_));
      } else if (operand.type >= SPV_OPERAND_TYPE_ID && operand.type <= SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID) {
        value = renamed(value);
      }
    }
    if (function_ != 0) {
      appendInstruction(functions_, op, operands);
    } else {
      declare_.add(op, operands);
    }
  }

  const Module& library_;
  const WordList& constants_;
  spv::Scope scope_;
  Declarations& declare_;
  WordList& functions_;
  std::unordered_map<Id, Id> shared_;
  std::unordered_map<Id, Id> copied_;
  Id function_ = 0;
};

}  // namespace

Library::Library(Words code, const WordList& constants, spv::Scope scope, Declarations& declare, WordList& functions) {
  const Module library = Module::parse(code).value();
  Linker linker(library, constants, scope, declare, functions);
  linker.run();
  for (const Instruction& instruction : library.instructions()) {
    if (instruction.op() == Op::OpFunction) {
      const std::string signature = library.name(instruction.result);
      functions_[signature.substr(0, signature.find('('))] = {linker.renamed(instruction.result),
                                                              linker.renamed(instruction.type)};
    }
  }
}

Id Library::call(Code& code, std::string_view name, WordList arguments) const {
  const Function& function = functions_.find(name)->second;
  arguments.insert(arguments.begin(), function.id);
  return code.typed(Op::OpFunctionCall, function.result_type, arguments);
}

}  // namespace rollscope::spirv
