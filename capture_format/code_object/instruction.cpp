#include "capture_format/code_object/instruction.h"

#include <array>
#include <initializer_list>

namespace rollscope::code {
namespace {

using sqtt::Category;
using enum sqtt::Generation;

constexpr std::uint32_t kLiteral = 255;

template <typename... Kinds>
constexpr std::uint16_t tokensOf(Kinds... kinds) {
  return static_cast<std::uint16_t>(((1U << static_cast<unsigned>(kinds)) | ...));
}

// IMMED may stand for anything but a branch or the end, as when no lane is live.
constexpr std::uint16_t kImmediateToken = tokensOf(Category::kImmediate);
constexpr std::uint16_t kScalarTokens = tokensOf(Category::kImmediate, Category::kSalu, Category::kMessage);

bool isAnyOf(std::uint32_t value, std::initializer_list<std::uint32_t> choices) {
  for (const std::uint32_t choice : choices) {
    if (value == choice) {
      return true;
    }
  }
  return false;
}

Instruction ofClass(Class type, unsigned words) {
  Instruction instruction{.type = type, .size = static_cast<std::uint8_t>(4 * words)};
  switch (type) {
    case Class::kScalarAlu:
      instruction.tokens = kScalarTokens | tokensOf(sqtt::Step::kIndirectJump);
      break;
    case Class::kScalarMemory:
      instruction.tokens = tokensOf(Category::kImmediate, Category::kSmem);
      break;
    case Class::kVectorAlu:
      instruction.tokens = tokensOf(Category::kImmediate, Category::kValu);
      break;
    case Class::kVectorMemory:
      instruction.tokens = tokensOf(Category::kImmediate, Category::kVmem, Category::kFlat, Category::kBvh);
      break;
    case Class::kLds:
      instruction.tokens = tokensOf(Category::kImmediate, Category::kLds, Category::kBvh);
      break;
    case Class::kBranch:
      instruction.tokens = tokensOf(Category::kJump, Category::kNext);
      break;
    case Class::kExport:
    case Class::kHint:
      instruction.traced = Traced::kNever;
      break;
    case Class::kWait:
    case Class::kBarrier:
    case Class::kMessage:
    case Class::kControl:
      instruction.tokens = kScalarTokens;
      break;
    default:
      break;
  }
  return instruction;
}

Class programControlClass(std::uint32_t op, sqtt::Generation generation) {
  if (op == 31 && generation != kGfx9) {
    return Class::kPadding;
  }
  if (generation == kGfx9 || generation == kGfx10) {
    return isAnyOf(op, {1, 27, 30})                                    ? Class::kEnd
           : op == 2 || (op >= 4 && op <= 9) || (op >= 23 && op <= 26) ? Class::kBranch
           : op == 10                                                  ? Class::kBarrier
           : op == 12                                                  ? Class::kWait
           : isAnyOf(op, {16, 17, 22, 40})                             ? Class::kMessage
           : op == 35                                                  ? Class::kHint
                                                                       : Class::kControl;
  }
  return op >= 48 && op <= 50                            ? Class::kEnd
         : op >= 32 && op <= 42                          ? Class::kBranch
         : op == (generation == kGfx12 ? 20 : 61)        ? Class::kBarrier
         : op == 9 || op == 10 || (op >= 64 && op <= 73) ? Class::kWait
         : isAnyOf(op, {54, 55, 58, 59})                 ? Class::kMessage
         : op == 7 || op == 8                            ? Class::kHint
                                                         : Class::kControl;
}

Instruction programControl(std::uint32_t word, sqtt::Generation generation) {
  const std::uint32_t op = bitsOf(word, 22, 16);
  const Class type = programControlClass(op, generation);
  Instruction instruction = ofClass(type, 1);
  // s_waitcnt_depctr, and gfx12's s_barrier_wait.
  if ((type == Class::kHint && generation != kGfx12 && op != 7) || (type == Class::kBarrier && generation == kGfx12)) {
    instruction.traced = Traced::kSometimes;
    instruction.tokens = kImmediateToken;
  }
  instruction.is_plain = instruction.traced == Traced::kAlways &&
                         (type == Class::kWait || type == Class::kControl || type == Class::kBarrier);
  if (type == Class::kBranch) {
    instruction.branch_words = static_cast<std::int16_t>(word & 0xFFFF);
    instruction.is_conditional = op != 2 && op != 32;
  }
  return instruction;
}

Instruction scalar(std::uint32_t word, sqtt::Generation generation) {
  const std::uint32_t format = bitsOf(word, 31, 23);
  const bool first_is_literal = bitsOf(word, 7, 0) == kLiteral;
  const bool has_literal = first_is_literal || bitsOf(word, 15, 8) == kLiteral;
  if (format == 0x17F) {
    return programControl(word, generation);
  }
  if (format == 0x17D) {
    const bool signals = generation == kGfx12 && isAnyOf(bitsOf(word, 15, 8), {78, 79});
    return ofClass(signals ? Class::kBarrier : Class::kScalarAlu, first_is_literal ? 2 : 1);
  }
  if (format != 0x17E && bitsOf(word, 31, 28) == 0xB) {
    const std::uint32_t op = bitsOf(word, 27, 23);
    const std::uint32_t first_wait = generation == kGfx10 ? 23 : 24;
    const bool waits = (generation == kGfx10 || generation == kGfx11) && op - first_wait < 4;
    const std::uint32_t sets_register = generation == kGfx9 ? 20 : generation == kGfx10 ? 21 : 19;
    return ofClass(waits ? Class::kWait : Class::kScalarAlu, op == sets_register ? 2 : 1);
  }
  const bool has_constant = (generation == kGfx11 || generation == kGfx12) && isAnyOf(bitsOf(word, 29, 23), {69, 70});
  return ofClass(Class::kScalarAlu, has_literal || has_constant ? 2 : 1);
}

Instruction shortVector(std::uint32_t word, sqtt::Generation generation) {
  const std::uint32_t source = bitsOf(word, 8, 0);
  const std::uint32_t op = bitsOf(word, 30, 25);
  const bool longer = generation == kGfx9
                          ? isAnyOf(source, {kLiteral, 250, 249}) || isAnyOf(op, {23, 24, 36, 37})
                          : isAnyOf(source, {kLiteral, 250, 233, 234}) || isAnyOf(op, {44, 45, 55, 56}) ||
                                (generation == kGfx10 && (source == 249 || op == 32 || op == 33));
  return ofClass(Class::kVectorAlu, longer ? 2 : 1);
}

Instruction longOnGfx9(std::uint32_t word) {
  switch (bitsOf(word, 31, 26)) {
    case 0x30:
      return ofClass(Class::kScalarMemory, 2);
    case 0x31:
      return ofClass(Class::kExport, 2);
    case 0x34:
      return ofClass(Class::kVectorAlu, bitsOf(word, 31, 16) == 0xD3AC ? 4 : 2);
    case 0x35:
      return ofClass(Class::kVectorAlu, 1);
    case 0x36:
      return ofClass(Class::kLds, 2);
    default:
      return isAnyOf(bitsOf(word, 31, 26), {0x37, 0x38, 0x3A, 0x3C}) ? ofClass(Class::kVectorMemory, 2) : Instruction();
  }
}

Instruction longOnRdna(std::uint32_t word, std::uint32_t second, sqtt::Generation generation) {
  const std::uint32_t format = bitsOf(word, 31, 26);
  const bool gfx10 = generation == kGfx10;
  const std::uint32_t source = bitsOf(second, 8, 0);
  if (format == 0x35 || word >> 24 == 0xCC) {
    const bool longer = isAnyOf(kLiteral, {source, bitsOf(second, 17, 9), bitsOf(second, 26, 18)}) ||
                        (!gfx10 && isAnyOf(source, {233, 234, 250}));
    return ofClass(Class::kVectorAlu, longer ? 3 : 2);
  }
  switch (format) {
    case 0x32: {
      const bool longer = isAnyOf(kLiteral, {bitsOf(word, 8, 0), source}) || isAnyOf(bitsOf(word, 25, 22), {1, 2}) ||
                          isAnyOf(bitsOf(word, 21, 17), {1, 2});
      return ofClass(Class::kVectorAlu, gfx10 ? 1 : longer ? 3 : 2);
    }
    case 0x33:
      return gfx10 || word >> 24 == 0xCF ? Instruction()
             : word >> 24 == 0xCD        ? ofClass(Class::kVectorAlu, 2)
                                         : ofClass(Class::kLds, 1);
    case 0x36:
      return ofClass(Class::kLds, 2);
    case 0x3D:
      return ofClass(Class::kScalarMemory, 2);
    case 0x3E:
      return ofClass(Class::kExport, 2);
    default:
      break;
  }
  if (generation == kGfx12) {
    return isAnyOf(format, {0x31, 0x34, 0x39, 0x3B}) ? ofClass(Class::kVectorMemory, 3) : Instruction();
  }
  if (format == 0x3C) {
    return ofClass(Class::kVectorMemory, 2 + (gfx10 ? bitsOf(word, 2, 1) : bitsOf(word, 0, 0)));
  }
  return isAnyOf(format, {0x37, 0x38, 0x3A}) ? ofClass(Class::kVectorMemory, 2) : Instruction();
}

}  // namespace

std::string_view className(Class type) {
  constexpr auto kNames = std::to_array<std::string_view>({"unknown", "scalar ALU", "scalar memory", "vector ALU",
                                                           "vector memory", "LDS", "export", "wait", "branch",
                                                           "barrier", "message", "control", "hint", "end", "padding"});
  return kNames[static_cast<std::size_t>(type)];
}

Instruction decodeInstruction(Bytes code, sqtt::Generation generation) {
  const auto word = loadAt<std::uint32_t>(code, 0);
  const Instruction instruction = word >> 31 == 0       ? shortVector(word, generation)
                                  : word >> 30 == 2     ? scalar(word, generation)
                                  : generation == kGfx9 ? longOnGfx9(word)
                                                        : longOnRdna(word, loadAt<std::uint32_t>(code, 4), generation);
  return instruction.size <= code.size() ? instruction : Instruction();
}

}  // namespace rollscope::code
