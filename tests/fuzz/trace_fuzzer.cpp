#include "core/load/trace/load_trace.h"
#include "tests/fuzz/exercise.h"

// From a .rgp file or a raw stream to events, contexts and stalls.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  const trace::TraceFile file{"fuzz_se1.att", SharedBytes(nullptr, {data, size})};
  rscap::TableBuilder tables;
  if (const auto loaded = trace::loadTrace({&file, 1}, {}, tables)) {
    fuzz::writeEveryTable({.trace = loaded->trace});
  }
  return 0;
}
