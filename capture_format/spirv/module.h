// Reads a SPIR-V module's instructions, names, decorations and constants.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"

namespace rollscope::spirv {

using Id = std::uint32_t;
using spv::Op;

inline constexpr std::size_t kHeaderWords = 5;
inline constexpr std::string_view kGlslFunctions = "GLSL.std.450";

// A view of one instruction. Reading past its end gives zero, which is no id, so a truncated
// instruction refers to nothing.
struct Instruction {
  Words words;
  Id type = 0;
  Id result = 0;

  std::uint32_t operator[](std::size_t index) const { return index < words.size() ? words[index] : 0; }
  Op op() const { return static_cast<Op>((*this)[0] & spv::OpCodeMask); }
  Words from(std::size_t index) const { return index < words.size() ? words.subspan(index) : Words{}; }
  std::string text(std::size_t index) const;
  bool isAccessChain() const { return op() == Op::OpAccessChain || op() == Op::OpInBoundsAccessChain; }
};

struct EntryPoint {
  Id function = 0;
  std::string name;
  Words interface;
  std::uint32_t model = 0;
};

// Indexes the words of a SPIR-V module, which must outlive it. Any input is safe to parse and to
// query; nothing here checks that it is valid.
class Module {
 public:
  static Result<Module> parse(Words words);

  Words words() const { return words_; }
  std::uint32_t version() const { return words_[1]; }
  Id idBound() const { return words_[3]; }
  std::span<const Instruction> instructions() const { return instructions_; }
  // The word at which one of them starts.
  std::uint32_t offsetOf(const Instruction& instruction) const { return instruction.words.data() - words_.data(); }
  const EntryPoint* entryPoint(std::string_view name, spv::ExecutionModel model = spv::ExecutionModel::GLCompute) const;
  // Zeros if it is not known.
  std::array<std::uint32_t, 3> workgroupSize(std::string_view entry_name) const;

  // An empty instruction, whose op is OpNop, if nothing defines the id.
  const Instruction& definition(Id id) const;
  // From OpFunction to OpFunctionEnd. Empty if the id is no function.
  std::span<const Instruction> function(Id id) const;
  // The function itself and all that it calls, each once.
  std::vector<Id> functionsCalledFrom(Id function) const;
  // The parameters that receive the arguments of an OpFunctionCall, which start at its word 4.
  std::vector<Id> parametersFor(const Instruction& call) const;

  // The decoration's first operand, or zero if it has none.
  std::optional<std::uint32_t> decoration(Id id, spv::Decoration kind) const;
  std::optional<std::uint32_t> memberDecoration(Id structure, std::uint32_t member, spv::Decoration kind) const;
  std::string name(Id id) const;
  std::string memberName(Id structure, std::uint32_t member) const;

  // The low 32 bits of an integer constant or specialization constant, or of a simple expression of them.
  std::optional<std::uint32_t> constant(Id id) const;
  void specialize(std::uint32_t constant_id, std::uint32_t value) { specialized_[constant_id] = value; }

  Id pointeeType(Id pointer) const { return definition(definition(pointer).type)[3]; }
  // StorageClass::Max if the id is not known to be a pointer.
  spv::StorageClass storageClass(Id pointer) const;

 private:
  static constexpr std::uint32_t kNoMember = ~0U;
  Status indexInstructions();
  std::optional<std::uint32_t> evaluate(Id id, int& steps_left) const;

  Words words_;
  std::vector<Instruction> instructions_;
  std::vector<EntryPoint> entry_points_;
  std::unordered_map<Id, std::size_t> definitions_;
  std::unordered_map<Id, std::size_t> function_ends_;
  std::unordered_map<Id, std::size_t> names_;
  std::map<std::pair<Id, std::uint32_t>, std::size_t> member_names_;
  std::map<std::tuple<Id, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;
  std::unordered_map<std::uint32_t, std::uint32_t> specialized_;
};

}  // namespace rollscope::spirv
