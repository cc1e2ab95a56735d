#include "app/recorder/injected/instrument/kernel_check.h"

#include <utility>

#include "app/recorder/injected/instrument/checks/faults.h"
#include "app/recorder/injected/instrument/rewriter.h"

// Each names a function in checks/. Their code runs in this order, so the clocks come first.
#define ROLLSCOPE_KERNEL_CHECKS(X) \
  X(workgroupClocks)               \
  X(siteCoverage)                  \
  X(firstBytes)                    \
  X(outOfBounds)                   \
  X(memoryRaces)                   \
  X(chosenDescriptors)             \
  X(divergentBarriers)             \
  X(cutLoops)

namespace rollscope::spirv {

#define ROLLSCOPE_DECLARE(name) KernelCheck name();
ROLLSCOPE_KERNEL_CHECKS(ROLLSCOPE_DECLARE)

std::span<const KernelCheck> kernelChecks() {
#define ROLLSCOPE_LIST(name) name(),
  static const KernelCheck kChecks[] = {ROLLSCOPE_KERNEL_CHECKS(ROLLSCOPE_LIST)};
  return kChecks;
}

Result<RewrittenShader> addChecks(const Module& module, const ShaderAccesses& accesses, const RewriteOptions& options) {
  if (module.words().size() >= kMostKeyedWords) {
    return fail("its SPIR-V is larger than 64 MiB");
  }
  Rewriter shader(module, accesses, options);
  std::vector<ShaderCheck> checks;
  std::uint32_t parameter_row = kernelChecks().size();
  for (const KernelCheck& kind : kernelChecks()) {
    shader.beginCheck(checks.size(), parameter_row);
    auto check = kind.instrument(shader);
    if (!check) {
      return fail(check.error());
    }
    parameter_row += check->parameter_rows;
    checks.push_back(std::move(*check));
  }
  auto words = shader.assemble();
  if (!words) {
    return fail(words.error());
  }
  return RewrittenShader{std::move(*words), std::move(checks)};
}

}  // namespace rollscope::spirv
