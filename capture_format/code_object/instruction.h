// The length and the class of an instruction, and what it leaves in a thread trace: all that is known of it without
// a disassembler.
#pragma once

#include <cstdint>
#include <string_view>

#include "capture_format/sqtt/engine_trace.h"
#include "capture_format/support/bytes.h"

namespace rollscope::code {

enum class Class : std::uint8_t {
  kUnknown,
  kScalarAlu,
  kScalarMemory,
  kVectorAlu,
  kVectorMemory,
  kLds,
  kExport,
  kWait,
  kBranch,
  kBarrier,
  kMessage,
  kControl,  // s_nop, s_sleep, s_clause and their like
  kHint,     // on how ALU instructions depend on each other
  kEnd,
  kPadding,
};

std::string_view className(Class type);  // "vector ALU"

enum class Traced : std::uint8_t { kAlways, kNever, kSometimes };

struct Instruction {
  Class type = Class::kUnknown;
  Traced traced = Traced::kAlways;
  std::uint8_t size = 4;
  bool is_plain = false;          // its own token is IMMED, as a wait's is
  bool is_conditional = false;    // a branch
  std::uint16_t tokens = 0;       // a bit for each sqtt::Step::kind that may stand for it
  std::int16_t branch_words = 0;  // from the next instruction
};

// The first instruction of `code`, for gfx9 to gfx12. What is none, or is cut short, is one word of kUnknown.
Instruction decodeInstruction(Bytes code, sqtt::Generation generation);

}  // namespace rollscope::code
