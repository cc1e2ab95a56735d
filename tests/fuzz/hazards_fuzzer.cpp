#include "capture_format/rscap/hazards.h"
#include "core/analysis/kernels/race_pass.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  Block block;
  block.events.kind.assign(64, EventKind::kDispatch);
  block.events.flags.resize(64);
  block.extensions.assign(2, {hazards::kExecutionType, SharedBytes(std::vector<std::uint8_t>(data, data + size))});
  const Capture capture;
  Report report;
  const auto pass = races::makeRacePass();
  pass->add(capture, block);
  pass->finish(capture, report);
  return 0;
}
