#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/writer.h"
#include "tests/fuzz/exercise.h"

// What lies inside a .rscap file's chunks, extensions included.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  const auto records = rscap::decode<fuzz::Records>({data, size});
  if (!records) {
    return 0;
  }
  std::string file;
  rscap::Writer writer([&](Bytes bytes) {
    file += asText(bytes);
    return Status();
  });
  const auto add_all = [&](const auto& list) {
    for (const auto& record : list) {
      writer.add(record);
    }
  };
  writer.add(records->info);
  add_all(records->tables);
  add_all(records->extensions);
  add_all(records->batches);
  if (writer.finish()) {
    fuzz::exercise(asBytes(file), "a");
  }
  return 0;
}
