#include "tests/fuzz/exercise.h"

// Any file: raw PM4, a listing, a Mesa dump, the .rscap framing, zstd, a thread trace.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr const char* kNames[] = {"a.gfx9", "a.gfx10.3", "a.gfx12"};
  rollscope::fuzz::exercise({data, size}, kNames[size % 3]);
  return 0;
}
