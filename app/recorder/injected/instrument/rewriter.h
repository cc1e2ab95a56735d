// The one rewriter of shaders, which every kernel check emits its code into.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "app/recorder/injected/instrument/addresses.h"
#include "app/recorder/injected/instrument/builder.h"
#include "app/recorder/injected/instrument/kernel_check.h"

namespace rollscope::spirv {

// Takes the code that kernel checks add to one shader, and puts the new module together. Its entry point is a new
// function: the prologue, a call of the old one, and the epilogue.
class Rewriter {
 public:
  Rewriter(const Module& source, const ShaderAccesses& traced, const RewriteOptions& requested);
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;

  // All that the entry point can reach.
  const std::vector<const Instruction*>& instructions() const { return instructions_; }

  // For straight-line code only, so that the program's blocks and their phis stay as they are.
  Code before(const Instruction& instruction) { return {declare, insertions_[&instruction]}; }
  // For new functions, which may branch, as may the prologue and the epilogue.
  Code functions() { return {declare, function_words_}; }
  void require(spv::Capability capability, std::string_view extension);
  // Fails once too much has been added.
  Status hasRoom() const;

  // The current check's.
  Id parameter(Code& code, Id index);
  Id resultPointer(Code& code, Id index);

  // The rows at the address in the first two words of `row`.
  Id rowsAt(Code& code, Id row);
  Id loadRow(Code& code, Id rows, Id index);
  Id wordPointer(Code& code, Id array, const WordList& indices);
  Id atomic(Code& code, Op op, Id pointer, const WordList& values) const;

  void beginCheck(std::uint32_t header_row, std::uint32_t first_parameter_row);
  Result<WordList> assemble();

  const Module& module;
  const ShaderAccesses& accesses;
  const RewriteOptions options;
  Declarations declare;
  AddressCode addresses;
  Code prologue{declare, prologue_words_};
  Code epilogue{declare, epilogue_words_};
  const Id row_type;

  // Values for the prologue and the epilogue. Workgroups count from the dispatch's base.
  Id group = 0;
  Id group_count = 0;
  Id thread = 0;

 private:
  Id loadBuiltIn(spv::BuiltIn built_in, Id type);
  Id controlRow(Code& code, Id index);
  Id addressIn(Code& code, Id row, Id pointer_type);
  void appendEntryPoint(WordList& out) const;
  void appendOriginal(WordList& out, const Instruction& instruction) const;

  Id rows_pointer_type_;
  Id words_pointer_type_;
  Id control_address_;
  Id entry_function_;
  Id prologue_label_;
  Id epilogue_label_;
  spv::Scope atomic_scope_ = spv::Scope::Device;
  std::uint32_t header_row_ = 0;
  std::uint32_t first_parameter_row_ = 0;
  std::vector<const Instruction*> instructions_;
  std::vector<Id> inputs_;
  std::unordered_map<const Instruction*, WordList> insertions_;
  WordList capabilities_;
  WordList extensions_;
  WordList prologue_words_;
  WordList epilogue_words_;
  WordList function_words_;
};

}  // namespace rollscope::spirv
