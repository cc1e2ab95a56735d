// Writes SPIR-V declarations and instructions.
#pragma once

#include <functional>
#include <initializer_list>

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
  // A device address of a block whose only member is an unsized array.
  Id arrayPointerType(Id element, std::uint32_t stride_bytes);

  Id constant(std::uint32_t value);
  Id vectorConstant(std::uint32_t x, std::uint32_t y);
  // An unsigned integer for each invocation, which starts at zero.
  Id privateVariable();
  Id builtInVariable(spv::BuiltIn built_in, Id value_type);

  const WordList& annotations() const { return annotations_; }
  const WordList& globals() const { return globals_; }
  const std::vector<Id>& privateVariables() const { return private_variables_; }

 private:
  Id id_bound_;
  std::map<std::pair<Op, WordList>, Id> types_;
  std::unordered_map<std::uint32_t, Id> constants_;
  std::vector<Id> private_variables_;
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
  Id mask(Id a, std::uint32_t bits) { return value(Op::OpBitwiseAnd, {a, number(bits)}); }
  Id shiftLeft(Id a, std::uint32_t bits) { return value(Op::OpShiftLeftLogical, {a, number(bits)}); }
  Id component(Id vector, std::uint32_t index) { return value(Op::OpCompositeExtract, {vector, index}); }
  Id select(Id condition, Id a, Id b) { return value(Op::OpSelect, {condition, a, b}); }
  Id atMost(Id a, std::uint32_t limit) { return select(less(a, number(limit)), a, number(limit)); }
  Id load(Id variable) { return value(Op::OpLoad, {variable}); }
  void store(Id variable, Id stored) { statement(Op::OpStore, {variable, stored}); }
  void call(Id function, WordList arguments = {});

  Id less(Id a, Id b) { return test(Op::OpULessThan, {a, b}); }
  Id equal(Id a, Id b) { return test(Op::OpIEqual, {a, b}); }
  Id differ(Id a, Id b) { return test(Op::OpINotEqual, {a, b}); }
  Id hasAll(Id a, std::uint32_t bits) { return equal(mask(a, bits), number(bits)); }
  Id both(Id a, Id b) { return test(Op::OpLogicalAnd, {a, b}); }
  Id either(Id a, Id b) { return test(Op::OpLogicalOr, {a, b}); }

  // The rest starts new blocks, so it is not for the program's own functions.
  void startBlock(Id label);
  void function(Id id, const std::vector<Id>& parameter_types, const std::function<void(const std::vector<Id>&)>& body);
  void when(Id condition, const std::function<void()>& body);
  Id whenElse(Id condition, const std::function<Id()>& body, Id otherwise);
  void repeat(Id count, const std::function<void(Id)>& body);

  Declarations& declare;

 private:
  WordList& out_;
  Id block_ = 0;
};

}  // namespace rollscope::spirv
