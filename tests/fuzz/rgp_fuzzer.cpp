#include "capture_format/rgp/profile.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  (void)rollscope::rgp::readProfile({data, size});
  return 0;
}
