#include <fmt/format.h>
#include <rollscope.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "app/samples/common/run_sample.h"
#include "app/samples/wave/solver.h"

namespace rollscope::samples {
namespace {

// The scheme amplifies rounding noise about tenfold in 100 frames, so the packet starts afresh.
constexpr std::uint32_t kFramesPerPacket = 120;
constexpr std::uint32_t kMostPlottedCells = 4 * kPacketCells;

struct WaveOptions {
  std::string variant = "barriers";
  std::uint32_t frames = 1;
  std::uint32_t packets = 1;
};

void describe(CLI::App& app, WaveOptions& options) {
  std::vector<std::string> names;
  for (const Variant& variant : variants()) {
    names.push_back(variant.name);
  }
  app.name("rollscope-wave");
  app.description("Solves the 1-D Schrödinger equation on the GPU. Exits with 1 if the result is wrong.");
  app.option_defaults()->always_capture_default();
  app.add_option("--variant", options.variant, "How the 500 steps of a frame are run")->check(CLI::IsMember(names));
  app.add_option("--frames", options.frames, "Frames to run")->check(CLI::Range(1, 1'000'000));
  app.add_option("--packets", options.packets, "Wave packets, of 1,024 cells each")->check(CLI::Range(1, 2048));
}

// Rounding errors add up from frame to frame; a race is at least ten times above this.
double errorLimit(std::uint32_t packet_age_frames) { return 1e-5 * (1 + packet_age_frames / 10.0); }

std::vector<float> cellErrors(std::span<const Cell> result, const Reference& reference) {
  std::vector<float> errors(result.size());
  for (std::size_t cell = 0; cell < result.size(); ++cell) {
    const double error = std::sqrt(std::norm(std::complex<double>(result[cell]) - reference.cells()[cell]));
    errors[cell] = std::isnan(error) ? HUGE_VALF : static_cast<float>(error);
  }
  return errors;
}

template <typename Value, typename Part>
void plotCurve(const char* chart, const char* series, bool is_reference, std::span<const Value> cells, Part part) {
  std::vector<float> values(std::min<std::size_t>(cells.size(), kMostPlottedCells));
  std::transform(cells.begin(), cells.begin() + values.size(), values.begin(), part);
  const RollscopePlot plot{.chart = chart,
                           .series = series,
                           .x_title = "cell",
                           .values = values.data(),
                           .count = static_cast<std::uint32_t>(values.size()),
                           .is_reference = is_reference};
  rollscopePlot(&plot);
}

template <typename Value>
void plotWave(std::span<const Value> cells, bool is_reference) {
  constexpr const char* kChart = "Wave function";
  plotCurve(kChart, "real", is_reference, cells, [](Value cell) { return cell.real(); });
  plotCurve(kChart, "imaginary", is_reference, cells, [](Value cell) { return cell.imag(); });
  plotCurve(kChart, "probability", is_reference, cells, [](Value cell) { return std::norm(cell); });
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

int run(const WaveOptions& options) {
  const Variant& variant = *std::find_if(variants().begin(), variants().end(),
                                         [&](const Variant& candidate) { return candidate.name == options.variant; });
  const std::vector<Cell> start = startingPacket(options.packets * kPacketCells);
  Gpu gpu("rollscope-wave", VK_QUEUE_COMPUTE_BIT);
  Solver solver(gpu, variant, start.size());
  Reference reference(start);
  std::vector<double> frame_times_ms;
  double worst_error = 0;
  bool correct = true;

  for (std::uint32_t frame = 0; frame < options.frames; ++frame) {
    if (frame % kFramesPerPacket == 0) {
      solver.restart(start);
      reference = Reference(start);
    }
    const auto began = std::chrono::steady_clock::now();
    const std::span<const Cell> result = solver.advanceFrame();
    frame_times_ms.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());

    if (rollscopeIsVirtual()) {
      rollscopeEndFrame();
      continue;
    }
    reference.advanceFrame();
    const std::vector<float> errors = cellErrors(result, reference);
    const double error = *std::max_element(errors.begin(), errors.end());
    worst_error = std::max(worst_error, error);
    correct &=
        rollscopeCheck("matches the double-precision reference", error, errorLimit(frame % kFramesPerPacket)) != 0;
    if (rollscopeIsRecording()) {
      plotWave(result, false);
      plotWave(reference.cells(), true);
      plotCurve("Error", "distance from the reference", false, std::span(errors), [](float value) { return value; });
    }
    rollscopeEndFrame();
  }

  if (rollscopeIsVirtual()) {
    fmt::print("{} on {}: not checked, since no shader runs on a virtual Radeon\n", variant.name, gpu.deviceName());
    return 0;
  }
  fmt::print("{} on {}: median frame {:.3f} ms, largest error {:.1e}: {}\n", variant.name, gpu.deviceName(),
             median(frame_times_ms), worst_error, correct ? "correct" : "WRONG");
  return correct ? 0 : 1;
}

}  // namespace
}  // namespace rollscope::samples

int main(int argc, char** argv) {
  using namespace rollscope::samples;
  return runSample(argc, argv, describe, run);
}
