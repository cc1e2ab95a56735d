// Whether a figure really differs between two sets of frames, or only varies as frames do.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/units.h"

namespace rollscope {

enum class Confidence : std::uint8_t { kLow, kMedium, kHigh };

std::string_view confidenceName(Confidence confidence);

struct Spread {
  std::size_t frames = 0;
  double typical = 0;  // the mean, less the highest and the lowest tenth
  double low = 0;      // of the frames in that mean
  double high = 0;
};

struct Shift {
  Spread before;
  Spread after;
  int direction = 0;  // 1 if it rose, -1 if it fell, and 0 if neither can be said
  Confidence confidence = Confidence::kLow;
};

// Each side has a value for each frame, and at least one. `threshold` is the least share that counts as a change.
Shift shiftBetween(std::vector<double> before, std::vector<double> after, Basis basis, double threshold);

}  // namespace rollscope
