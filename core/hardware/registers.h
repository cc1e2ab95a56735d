// The names and fields of each family's context registers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture_format/pm4/context_state.h"
#include "core/hardware/api_state.h"
#include "core/hardware/gpu.h"

namespace rollscope {

using pm4::RegisterId;

struct RegisterField {
  std::string_view name;  // empty for a register that is one value
  std::uint32_t mask = ~0U;
  std::string_view value_names;  // "0=NAME 1=NAME"
  StateId state = 0;

  std::uint32_t of(std::uint32_t value) const { return (value & mask) >> std::countr_zero(mask); }
};

struct Register {
  std::string name;  // AMD's, or the byte address ("0x28830") where the tables have a hole
  std::vector<RegisterField> fields;
  StateMask states = 0;  // of its fields; the driver's catch-all only if it holds nothing else
  bool is_float = false;

  // The states whose fields overlap `bits`.
  StateMask statesOf(std::uint32_t bits) const;

  // A field of `value` for people: "FRAG_LESS", "0.5", "0x1f00", "unknown".
  std::string describe(const RegisterField& field, pm4::RegisterValue value) const;
};

// The context registers of one family.
class RegisterTable {
 public:
  static const RegisterTable& of(Family family);

  const Register& operator[](RegisterId reg) const { return registers_[reg]; }
  std::optional<RegisterId> find(std::string_view name) const;

 private:
  explicit RegisterTable(std::string_view text);

  std::vector<Register> registers_;
};

}  // namespace rollscope
