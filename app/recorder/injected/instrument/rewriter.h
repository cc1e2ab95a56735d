// The one rewriter of shaders, which every kernel check emits its code into.
#pragma once

#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "app/recorder/injected/instrument/addresses.h"
#include "app/recorder/injected/instrument/builder.h"
#include "app/recorder/injected/instrument/kernel_check.h"
#include "app/recorder/injected/instrument/library.h"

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

  // All added code is straight-line, so that the program's blocks and their phis stay as they are. What branches is
  // written in GLSL, and called.
  Code before(const Instruction& instruction) { return {declare, insertions_[&instruction]}; }
  // For the current check. Its first constants are those of checks/control.glsl, and these follow.
  Library link(Words code, const WordList& constants = {});
  // For whole new functions.
  Code functions() { return {declare, function_words_}; }
  // What was put before it stays.
  void remove(const Instruction& instruction) { removed_.insert(&instruction); }
  void replaceOperand(const Instruction& instruction, std::size_t at, Id id) { replacements_[&instruction][at] = id; }
  // In the prologue.
  Id loadBuiltIn(spv::BuiltIn built_in, Id type);
  void require(spv::Capability capability, std::string_view extension = {});
  // Fails once too much has been added.
  Status hasRoom() const;

  void beginCheck(std::uint32_t header_row, std::uint32_t first_parameter_row);
  Result<WordList> assemble();

  const Module& module;
  const ShaderAccesses& accesses;
  const RewriteOptions options;
  Declarations declare;
  AddressCode addresses;
  Code prologue{declare, prologue_words_};
  Code epilogue{declare, epilogue_words_};

  // Values for the prologue and the epilogue. Workgroups count from the dispatch's base.
  Id group = 0;
  Id group_count = 0;
  Id thread = 0;

 private:
  void appendEntryPoint(WordList& out) const;
  void appendOriginal(WordList& out, const Instruction& instruction) const;

  Id entry_function_;
  spv::Scope atomic_scope_ = spv::Scope::Device;
  std::uint32_t header_row_ = 0;
  std::uint32_t first_parameter_row_ = 0;
  std::vector<const Instruction*> instructions_;
  std::vector<Id> inputs_;
  std::unordered_map<const Instruction*, WordList> insertions_;
  std::unordered_map<const Instruction*, std::map<std::size_t, Id>> replacements_;
  std::set<const Instruction*> removed_;
  std::set<spv::Capability> required_;
  WordList capabilities_;
  WordList extensions_;
  WordList prologue_words_;
  WordList epilogue_words_;
  WordList function_words_;
};

}  // namespace rollscope::spirv
