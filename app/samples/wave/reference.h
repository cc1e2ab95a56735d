// The wave sample's problem, and the answer that the GPU's is checked against.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

namespace rollscope::samples {

using Cell = std::complex<float>;

inline constexpr std::uint32_t kPacketCells = 1024;
inline constexpr std::uint32_t kStepsPerFrame = 500;
inline constexpr double kCellWidth = 0.1;
inline constexpr double kTimeStep = 5e-5;
inline constexpr float kStepFactor = kTimeStep / (2 * kCellWidth * kCellWidth);

// A Gaussian packet in every 1,024 cells, centred on the seam between two workgroups.
std::vector<Cell> startingPacket(std::uint32_t cells);

// The shaders' scheme in double precision. Started from the same floats, it differs from a correct GPU
// run by rounding alone; the analytic solution would differ by as much as a race does.
class Reference {
 public:
  explicit Reference(std::span<const Cell> start) : cells_(start.begin(), start.end()), next_(start.size()) {}

  void advanceFrame();
  std::span<const std::complex<double>> cells() const { return cells_; }

 private:
  std::vector<std::complex<double>> cells_;
  std::vector<std::complex<double>> next_;
};

}  // namespace rollscope::samples
