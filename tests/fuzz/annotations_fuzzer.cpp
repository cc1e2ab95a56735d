#include "core/analysis/kernels/annotations.h"
#include "core/load/packets/api_commands.h"

// Takes the input for a plot and for a check, and does with them all that the window does.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  const SharedBytes payload(std::vector<std::uint8_t>(data, data + size));
  const auto block = std::make_shared<Block>();
  takeCommands({.extensions = {{compute::Plot::kType, payload}, {compute::ResultCheck::kType, payload}}}, *block);
  const Capture capture{.blocks = {block}};
  const compute::FrameAnnotations found = compute::annotationsOf(capture, 0);
  for (const compute::ResultCheck& check : found.checks) {
    compute::checkFigures(check);
  }
  for (const compute::Chart& chart : found.charts) {
    const auto [from, to] = compute::livelyPart(chart.curves.front());
    compute::pointsToDraw(chart.curves.front(), from, to, 4);
  }
  return 0;
}
