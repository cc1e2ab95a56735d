// Links functions that were written in GLSL into the shader that is being rewritten.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/recorder/injected/instrument/builder.h"

namespace rollscope::spirv {

// A copy of one of the project's own shaders, less its main(). It may use neither descriptors nor built-in variables,
// its global variables start undefined, and the functions to call take only `const` parameters, which go by value.
class Library {
 public:
  // Specialization constant N becomes `constants[N]`, and every scope becomes `scope`.
  Library(Words code, const WordList& constants, spv::Scope scope, Declarations& declare, WordList& functions);

  Id call(Code& code, std::string_view name, WordList arguments = {}) const;

 private:
  struct Function {
    Id id;
    Id result_type;
  };
  std::map<std::string, Function, std::less<>> functions_;
};

}  // namespace rollscope::spirv
