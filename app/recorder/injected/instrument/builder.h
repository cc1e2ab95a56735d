// Writes SPIR-V declarations and instructions.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "capture_format/spirv/module.h"

namespace rollscope::spirv {

using WordList = std::vector<std::uint32_t>;

template <typename Enum>
constexpr std::uint32_t word(Enum value) {
  return static_cast<std::uint32_t>(value);
}

void appendInstruction(WordList& out, Op op, const WordList& operands);
WordList textWords(std::string_view text);

// The declarations that a rewrite adds to a module.
class Declarations {
 public:
  explicit Declarations(const Module& module);

  Id freshId() { return id_bound_++; }
  Id idBound() const { return id_bound_; }

  // SPIR-V forbids declaring a scalar, vector or function type twice, so the module's own is used if it has one.
  Id type(Op op, const WordList& operands = {});
  Id voidType() { return type(Op::OpTypeVoid); }
  Id boolType() { return type(Op::OpTypeBool); }
  Id uintType() { return type(Op::OpTypeInt, {32, 0}); }
  Id vectorType(std::uint32_t size) { return type(Op::OpTypeVector, {uintType(), size}); }
  Id pointerType(spv::StorageClass storage, Id pointee) { return type(Op::OpTypePointer, {word(storage), pointee}); }

  // The instruction set GLSL.std.450.
  Id glslFunctions();
  Id constant(std::uint32_t value);
  // An unsigned integer for each invocation, which starts at zero.
  Id privateVariable();
  Id builtInVariable(spv::BuiltIn built_in, Id value_type);

  // Any other declaration or decoration, as it is.
  void add(Op op, const WordList& operands);

  const WordList& imports() const { return imports_; }
  const WordList& annotations() const { return annotations_; }
  const WordList& globals() const { return globals_; }
  const std::vector<Id>& privateVariables() const { return private_variables_; }

 private:
  Id id_bound_;
  std::map<std::pair<Op, WordList>, Id> types_;
  std::unordered_map<std::uint32_t, Id> constants_;
  std::vector<Id> private_variables_;
  Id glsl_functions_ = 0;
  WordList imports_;
  WordList annotations_;
  WordList globals_;
};

// Appends instructions to a function body. Values are 32-bit unsigned integers unless a type is given.
class Code {
 public:
  Code(Declarations& declarations, WordList& out) : declare(declarations), out_(out) {}

  void statement(Op op, const WordList& operands = {}) { appendInstruction(out_, op, operands); }
  Id typed(Op op, Id type, const WordList& operands);
  Id value(Op op, const WordList& operands) { return typed(op, declare.uintType(), operands); }
  Id test(Op op, const WordList& operands) { return typed(op, declare.boolType(), operands); }

  Id number(std::uint32_t constant) { return declare.constant(constant); }
  Id add(Id a, Id b) { return value(Op::OpIAdd, {a, b}); }
  Id multiply(Id a, Id b) { return value(Op::OpIMul, {a, b}); }
  Id bitOr(Id a, Id b) { return value(Op::OpBitwiseOr, {a, b}); }
  Id component(Id vector, std::uint32_t index) { return value(Op::OpCompositeExtract, {vector, index}); }
  Id select(Id condition, Id a, Id b) { return value(Op::OpSelect, {condition, a, b}); }
  Id atMost(Id a, std::uint32_t limit) { return select(less(a, number(limit)), a, number(limit)); }
  Id load(Id variable) { return value(Op::OpLoad, {variable}); }
  void store(Id variable, Id stored) { statement(Op::OpStore, {variable, stored}); }

  Id less(Id a, Id b) { return test(Op::OpULessThan, {a, b}); }

  Declarations& declare;

 private:
  WordList& out_;
};

}  // namespace rollscope::spirv
