#include "capture_format/rscap/hazards.h"
#include "core/analysis/passes.h"
#include "core/load/packets/api_commands.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  rscap::Batch batch;
  batch.commands.kind.assign(64, EventKind::kDispatch);
  batch.extensions.assign(2, {hazards::kExecutionType, SharedBytes(std::vector<std::uint8_t>(data, data + size))});
  Block block;
  takeCommands(std::move(batch), block);
  const Capture capture;
  Report report;
  const auto pass = makeRacePass({});
  pass->add(capture, block);
  pass->finish(capture, report);
  return 0;
}
