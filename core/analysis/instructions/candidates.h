// Finds the code that waves may have run. Only walking it tells whether they did.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "capture_format/code_object/code_object.h"
#include "core/model/thread_trace.h"

namespace rollscope::isa {

// What is known of a wave's code. Waves that agree in this ran the same.
struct Launch {
  std::uint32_t frame = 0;
  std::uint64_t entry_address = 0;  // of a dispatch
  std::uint64_t api_hash = 0;       // of a draw's pipeline
  sqtt::Stage stage = sqtt::Stage::kCompute;
  std::uint8_t stage_code = 0;

  auto operator<=>(const Launch&) const = default;  // NOLINT(modernize-use-nullptr): the compiler writes that 0
};

Launch launchOf(const ThreadTrace& trace, const trace::Engine& engine, const sqtt::Wave& wave);

struct Candidate {
  const trace::LoadedCode* code = nullptr;
  const code::Function* function = nullptr;
  std::uint64_t load_address = 0;

  // The kernel's, or its pipeline's and its stage's.
  std::string name() const;
};

// The likeliest first.
std::vector<Candidate> candidatesFor(const ThreadTrace& trace, const Launch& launch);

}  // namespace rollscope::isa
