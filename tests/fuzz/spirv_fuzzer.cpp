#include "app/recorder/injected/instrument/kernel_check.h"
#include "core/analysis/kernels/index_comparison.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope::spirv;
  std::vector<std::uint32_t> words(size / 4);
  for (std::size_t index = 0; index < words.size(); ++index) {
    words[index] = rollscope::loadAt<std::uint32_t>({data, size}, index * 4);
  }
  if (const auto module = Module::parse(words)) {
    if (const auto accesses = traceAccesses(*module, "main")) {
      rollscope::races::compareIndices(*module, *accesses);
      static_cast<void>(addChecks(*module, *accesses, {.ns_per_tick = 1}));
    }
  }
  return 0;
}
