#include "app/recorder/injected/instrument/rewriter.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope::spirv;
  std::vector<std::uint32_t> words(size / 4);
  for (std::size_t index = 0; index < words.size(); ++index) {
    words[index] = rollscope::loadAt<std::uint32_t>({data, size}, index * 4);
  }
  hasComputeEntryPoint(words);
  if (const auto module = Module::parse(words)) {
    if (const auto accesses = traceAccesses(*module, "main")) {
      static_cast<void>(addShadowMemory(*module, *accesses, {.device_clock = true}));
    }
  }
  return 0;
}
