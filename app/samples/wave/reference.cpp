#include "app/samples/wave/reference.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rollscope::samples {

std::vector<Cell> startingPacket(std::uint32_t cells) {
  constexpr double kCentre = 25.6;
  constexpr double kWidth = 5;
  constexpr double kWaveNumber = 5;
  const double peak = std::pow(2 / (std::numbers::pi * kWidth * kWidth), 0.25);
  std::vector<Cell> packet(cells);
  for (std::uint32_t cell = 0; cell < cells; ++cell) {
    const double x = (cell % kPacketCells) * kCellWidth;
    const double distance = (x - kCentre) / kWidth;
    packet[cell] = Cell(std::polar(peak * std::exp(-distance * distance), kWaveNumber * x));
  }
  return packet;
}

void Reference::advanceFrame() {
  const std::size_t last = cells_.size() - 1;
  for (std::uint32_t step = 0; step < kStepsPerFrame; ++step) {
    for (std::size_t cell = 0; cell <= last; ++cell) {
      const auto curvature = cells_[cell == 0 ? 0 : cell - 1] - 2.0 * cells_[cell] + cells_[std::min(cell + 1, last)];
      next_[cell] = cells_[cell] + double{kStepFactor} * std::complex<double>(-curvature.imag(), curvature.real());
    }
    cells_.swap(next_);
  }
}

}  // namespace rollscope::samples
