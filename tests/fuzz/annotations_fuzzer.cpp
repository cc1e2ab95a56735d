#include "capture_format/rscap/codec.h"
#include "core/analysis/kernels/annotations.h"

// Takes the input for a plot and for a check, and does with them all that the window does.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  const SharedBytes payload(std::vector<std::uint8_t>(data, data + size));
  Capture capture;
  capture.blocks.push_back(std::make_shared<Block>(
      Block{.extensions = {{compute::Plot::kType, payload}, {compute::ResultCheck::kType, payload}}}));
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
