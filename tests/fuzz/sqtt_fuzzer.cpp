#include "capture_format/sqtt/decoder.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope::sqtt;
  if (!decodeStream({data, size}, {.keep_steps = size % 2 == 0})) {
    (void)decodeStream({data, size}, {.generation = Generation::kGfx9, .keep_steps = size % 2 == 0});
  }
  return 0;
}
