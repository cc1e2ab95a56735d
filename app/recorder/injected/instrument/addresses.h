// Finds the buffer and the byte that a shader's pointer reaches at run time.
#pragma once

#include "app/recorder/injected/instrument/builder.h"
#include "capture_format/spirv/accesses.h"
#include "capture_format/spirv/buffer_layout.h"

namespace rollscope::spirv {

// No check follows a buffer beyond this size.
inline constexpr std::uint32_t kLargestBufferBytes = 1 << 29;

// Where a pointer points at run time.
struct Address {
  Id slot = 0;  // the buffer's place in ShaderSummary::buffers
  Id offset_bytes = 0;
  LaidOutType type;
};

// Generates code that works out the addresses of logical pointers, which have no value of their own.
class AddressCode {
 public:
  // A pointer to a descriptor that `accesses` does not list gets the slot after the last.
  AddressCode(const Module& module, const ShaderAccesses& accesses) : module_(module), accesses_(accesses) {}

  Result<Address> addressOf(Code& code, Id pointer, int depth = 0);
  // Goes before a call. Shaders cannot recurse, so a private variable for each parameter is enough.
  Status passPointers(Code& code, const Instruction& call);
  Id asUnsigned(Code& code, Id index) const;
  // Of what a pointer leads to, with the layout that a matrix takes from the way there.
  LaidOutType typeAt(Id pointer, int depth = 0) const;

 private:
  Result<Address> follow(Code& code, const Instruction& chain, int depth);
  Id slotOf(Code& code, Id variable, Id element);
  const std::pair<Id, Id>& parameterVariables(Code& code, Id parameter);

  const Module& module_;
  const ShaderAccesses& accesses_;
  std::unordered_map<Id, std::pair<Id, Id>> parameters_;
  std::size_t steps_ = 0;
};

}  // namespace rollscope::spirv
