// What a check of running compute shaders is made of. Each is a file in checks/ and a line in kernel_check.cpp.
// Its logic is in the GLSL file of the same name, and its C++ picks the sites, calls that, and reads the results.
//
// A check has code in the shader, and for each dispatch it has parameters, zeroed results that come back to the host,
// and perhaps zeroed scratch memory that stays on the device. Shaders reach all three by device address, so the
// program's pipeline layout still fits. They start from the control block, an array of rows of four words. Row N is the
// header of check N: the address of its results (two words), the row of its first parameter, and the number of the
// dispatch's base workgroup.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "capture_format/rscap/hazards.h"
#include "capture_format/spirv/accesses.h"

namespace rollscope::spirv {

class Rewriter;

// A row of the control block.
struct Parameter {
  std::uint64_t pair = 0;
  std::uint32_t third = 0;
  std::uint32_t fourth = 0;
  bool in_scratch = false;  // `pair` is an offset in bytes, and reaches the shader as an address
};

// One check's share of one dispatch.
struct CheckPlan {
  // Missing rows are zero. All are zero if memory runs out, and the check's code must then leave the scratch alone,
  // and write only its first few results.
  std::vector<Parameter> parameters;
  std::uint32_t result_words = 0;
  std::uint64_t scratch_bytes = 0;
  std::array<std::uint32_t, 2> sweep_groups{};
  std::function<void(Words results, hazards::KernelCheckResult& record)> read;
  std::vector<hazards::Gap> gaps;
};

// A buffer whose device address the program has asked for.
struct AddressedBuffer {
  std::uint64_t address = 0;
  hazards::BufferRange range;
};

// A shader that uses device addresses can be followed into this many buffers.
inline constexpr std::uint32_t kMostAddressedBuffers = 256;

struct DispatchFacts {
  const hazards::Commands& commands;
  const hazards::Dispatch& dispatch;
  std::uint64_t group_count;  // zero if it is not known yet
  // By address, and none inside another. Empty unless the shader uses device addresses.
  std::vector<AddressedBuffer> addressed;
  std::function<bool()> may_lack_addresses;  // asked when the results are read, since buffers may have come since
};

// One check of one shader.
struct ShaderCheck {
  std::uint32_t parameter_rows = 0;
  std::function<CheckPlan(const DispatchFacts&)> plan;  // null if it has nothing to do
  std::vector<hazards::Gap> gaps;                       // those of every dispatch
};

struct KernelCheck {
  // Picks its sites and emits its code. An error completes the sentence "The shader was not checked because".
  Result<ShaderCheck> (*instrument)(Rewriter& shader);
  // A shader that runs after the dispatch to boil the scratch down to results, if any. Its specialization constants 0
  // and 1 are the control block's address, and 2 is the row of the check's header.
  Words sweep;
};

std::span<const KernelCheck> kernelChecks();

struct RewriteOptions {
  std::uint64_t control_address = 0;
  double ns_per_tick = 0;  // of VK_KHR_shader_clock's device clock; zero if there is none
  std::uint32_t checks = hazards::kAllChecks;
};

struct RewrittenShader {
  std::vector<std::uint32_t> words;  // with only the one entry point
  std::vector<ShaderCheck> checks;   // one for each of kernelChecks()
};

Result<RewrittenShader> addChecks(const Module& module, const ShaderAccesses& accesses, const RewriteOptions& options);

}  // namespace rollscope::spirv
