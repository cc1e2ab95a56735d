// Finds where in the source an instruction came from, by OpLine or NonSemantic.Shader.DebugInfo.100.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "capture_format/spirv/module.h"

namespace rollscope::spirv {

// What the module does not tell is empty or zero.
struct SourcePlace {
  std::string file;
  std::uint32_t line = 0;
  std::string source;  // of the whole file, if its lines can be counted
  std::string variable;
  std::string instruction;         // "OpStore"
  std::optional<Id> stored_value;  // if that is the same for every invocation
};

// Of the instruction that starts at this word. `use` tells the two sides of a copy apart.
SourcePlace placeOf(const Module& module, std::uint32_t word, std::uint32_t use);

}  // namespace rollscope::spirv
