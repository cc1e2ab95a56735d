#include "app/recorder/injected/instrument/rewriter.h"

#include <set>

#include "control.comp.h"

namespace rollscope::spirv {
namespace {

constexpr std::uint32_t kVersionWithFullInterface = 0x10400;
constexpr Id kMostAddedIds = 1 << 20;

// Everything before the types.
bool isPreamble(Op op) {
  static const std::set<Op> kPreamble{Op::OpCapability,          Op::OpExtension,       Op::OpExtInstImport,
                                      Op::OpMemoryModel,         Op::OpEntryPoint,      Op::OpExecutionMode,
                                      Op::OpExecutionModeId,     Op::OpString,          Op::OpSource,
                                      Op::OpSourceExtension,     Op::OpSourceContinued, Op::OpName,
                                      Op::OpMemberName,          Op::OpModuleProcessed, Op::OpDecorate,
                                      Op::OpMemberDecorate,      Op::OpDecorateId,      Op::OpDecorateString,
                                      Op::OpMemberDecorateString};
  return kPreamble.contains(op);
}

void appendWords(WordList& out, Words words) { out.insert(out.end(), words.begin(), words.end()); }

}  // namespace

Rewriter::Rewriter(const Module& source, const ShaderAccesses& traced, const RewriteOptions& requested)
    : module(source),
      accesses(traced),
      options(requested),
      declare(source),
      addresses(source, traced),
      entry_function_(declare.freshId()) {
  require(spv::Capability::PhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer");
  for (const Instruction& instruction : module.instructions()) {
    // Under the Vulkan memory model, device scope would need a further feature.
    if (instruction.op() == Op::OpMemoryModel && instruction[2] == word(spv::MemoryModel::Vulkan)) {
      atomic_scope_ = spv::Scope::QueueFamily;
    }
  }
  for (const Id function : module.functionsCalledFrom(accesses.entry.function)) {
    for (const Instruction& instruction : module.function(function)) {
      instructions_.push_back(&instruction);
    }
  }
  Code& code = prologue;
  const Id id = loadBuiltIn(spv::BuiltIn::WorkgroupId, declare.vectorType(3));
  const Id counts = loadBuiltIn(spv::BuiltIn::NumWorkgroups, declare.vectorType(3));
  thread = loadBuiltIn(spv::BuiltIn::LocalInvocationIndex, declare.uintType());
  group = code.component(id, 2);
  group_count = code.component(counts, 2);
  for (const std::uint32_t axis : {1U, 0U}) {
    group = code.add(code.multiply(group, code.component(counts, axis)), code.component(id, axis));
    group_count = code.multiply(group_count, code.component(counts, axis));
  }
  group = link(control_comp).call(code, "fromBaseGroup", {group});
}

// An entry point may have only one variable for each built-in.
Id Rewriter::loadBuiltIn(spv::BuiltIn built_in, Id type) {
  for (const Id variable : accesses.entry.interface) {
    if (module.decoration(variable, spv::Decoration::BuiltIn) == word(built_in)) {
      const Id loaded = prologue.typed(Op::OpLoad, module.pointeeType(variable), {variable});
      return module.pointeeType(variable) == type ? loaded : prologue.typed(Op::OpBitcast, type, {loaded});
    }
  }
  return prologue.typed(Op::OpLoad, type, {inputs_.emplace_back(declare.builtInVariable(built_in, type))});
}

void Rewriter::require(spv::Capability capability, std::string_view extension) {
  if (!required_.insert(capability).second) {
    return;
  }
  appendInstruction(capabilities_, Op::OpCapability, {word(capability)});
  if (!extension.empty()) {
    appendInstruction(extensions_, Op::OpExtension, textWords(extension));
  }
}

Status Rewriter::hasRoom() const {
  return declare.idBound() - module.idBound() <= kMostAddedIds ? Status() : fail("it has too many accesses");
}

void Rewriter::beginCheck(std::uint32_t header_row, std::uint32_t first_parameter_row) {
  header_row_ = header_row;
  first_parameter_row_ = first_parameter_row;
}

Library Rewriter::link(Words code, const WordList& constants) {
  WordList all{static_cast<std::uint32_t>(options.control_address),
               static_cast<std::uint32_t>(options.control_address >> 32), header_row_, first_parameter_row_};
  appendWords(all, constants);
  return {code, all, atomic_scope_, declare, function_words_};
}

void Rewriter::appendEntryPoint(WordList& out) const {
  const EntryPoint& entry = accesses.entry;
  std::set<Id> interface(entry.interface.begin(), entry.interface.end());
  interface.insert(inputs_.begin(), inputs_.end());
  if (module.version() >= kVersionWithFullInterface) {
    interface.insert(declare.privateVariables().begin(), declare.privateVariables().end());
  }
  WordList operands{word(spv::ExecutionModel::GLCompute), entry_function_};
  appendWords(operands, textWords(entry.name));
  operands.insert(operands.end(), interface.begin(), interface.end());
  appendInstruction(out, Op::OpEntryPoint, operands);
}

void Rewriter::appendOriginal(WordList& out, const Instruction& instruction) const {
  switch (instruction.op()) {
    case Op::OpMemoryModel:
      appendWords(out, declare.imports());
      appendInstruction(out, Op::OpMemoryModel, {word(spv::AddressingModel::PhysicalStorageBuffer64), instruction[2]});
      appendEntryPoint(out);
      break;
    case Op::OpEntryPoint:
      break;
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId:
      if (instruction[1] == accesses.entry.function) {
        WordList operands{entry_function_};
        appendWords(operands, instruction.from(2));
        appendInstruction(out, instruction.op(), operands);
      }
      break;
    default:
      if (const auto inserted = insertions_.find(&instruction); inserted != insertions_.end()) {
        appendWords(out, inserted->second);
      }
      appendWords(out, removed_.contains(&instruction) ? Words() : instruction.words);
      if (const auto replaced = replacements_.find(&instruction); replaced != replacements_.end()) {
        for (const auto& [at, id] : replaced->second) {
          out[out.size() - instruction.words.size() + at] = id;
        }
      }
  }
}

Result<WordList> Rewriter::assemble() {
  for (const Instruction* instruction : instructions_) {
    if (instruction->op() == Op::OpFunctionCall) {
      Code code = before(*instruction);
      if (const Status passed = addresses.passPointers(code, *instruction); !passed) {
        return fail(passed.error());
      }
    }
  }
  Code code(declare, function_words_);
  code.statement(Op::OpFunction,
                 {declare.voidType(), entry_function_, 0, declare.type(Op::OpTypeFunction, {declare.voidType()})});
  code.statement(Op::OpLabel, {declare.freshId()});
  appendWords(function_words_, prologue_words_);
  code.typed(Op::OpFunctionCall, declare.voidType(), {accesses.entry.function});
  appendWords(function_words_, epilogue_words_);
  code.statement(Op::OpReturn);
  code.statement(Op::OpFunctionEnd);

  WordList out;
  appendWords(out, module.words().first(kHeaderWords));
  out[3] = declare.idBound();
  auto next = module.instructions().begin();
  const auto copy_while = [&](const auto& belongs) {
    for (; next != module.instructions().end() && belongs(next->op()); ++next) {
      appendOriginal(out, *next);
    }
  };
  copy_while([](Op op) { return op == Op::OpCapability; });
  appendWords(out, capabilities_);
  appendWords(out, extensions_);
  copy_while(isPreamble);
  appendWords(out, declare.annotations());
  copy_while([](Op op) { return op != Op::OpFunction; });
  appendWords(out, declare.globals());
  copy_while([](Op) { return true; });
  appendWords(out, function_words_);
  return out;
}

}  // namespace rollscope::spirv
