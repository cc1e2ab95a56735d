// AMD's compiled shaders and kernels, which come as ELF files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture_format/sqtt/engine_trace.h"
#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"
#include "capture_format/support/shared_span.h"

namespace rollscope::code {

// Each is absent if the object's note does not give it.
struct Resources {
  std::optional<std::uint64_t> wave_size, vgprs, sgprs, spilled_vgprs, spilled_sgprs, lds_bytes, scratch_bytes, threads;
};

struct Function {
  std::string name;           // empty in an object without symbols
  std::uint64_t address = 0;  // from the object's load address
  Bytes code;                 // within CodeObject::image
  // A graphics driver's names for the stage that it runs as ("gs") and the last that it does the work of ("vertex").
  std::string hardware_stage;
  std::string api_stage;
  bool described = false;  // by the note, which leaves out functions that are only called
  Resources resources;
};

struct CodeObject {
  SharedBytes image;           // a copy of its own
  std::string_view processor;  // "gfx1100"; empty if it does not say
  sqtt::Generation generation = sqtt::Generation::kUnknown;
  std::uint64_t hash = 0;           // of a graphics driver's pipeline
  std::vector<Function> functions;  // by address; none overlaps the next

  const Function* functionAt(std::uint64_t address) const;  // null if none holds it
};

// Also true for what hand-written assemblers make, which may have section headers and nothing else of ELF.
bool looksLikeCodeObject(Bytes bytes);

Result<CodeObject> readCodeObject(Bytes bytes);

}  // namespace rollscope::code
