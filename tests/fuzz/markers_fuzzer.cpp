#include "capture_format/sqtt/markers/parser.h"
#include "capture_format/support/bytes.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  rollscope::markers::Parser parser;
  for (std::size_t offset = 0; offset + 4 <= size; offset += 4) {
    parser.feed(rollscope::loadAt<std::uint32_t>({data, size}, offset));
  }
  return 0;
}
