#include "capture_format/sqtt/decoder.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope::sqtt;
  if (!decodeStream({data, size})) {
    (void)decodeStream({data, size}, {.generation = Generation::kGfx9});
  }
  return 0;
}
