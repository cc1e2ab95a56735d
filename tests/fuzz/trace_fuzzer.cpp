#include "core/load/trace/load_trace.h"
#include "core/output/waves_csv.h"

// From a .rgp file or a raw stream to events, contexts and stalls.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  const trace::TraceFile file{"fuzz_se1.att", SharedBytes(nullptr, {data, size})};
  rscap::TableBuilder tables;
  if (const auto loaded = trace::loadTrace({&file, 1}, {}, tables)) {
    trace::writeWavesCsv(*loaded->trace, [](std::string_view) {});
  }
  return 0;
}
