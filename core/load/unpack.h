// Undoes compression and archives, within limits.
#pragma once

#include <cstdint>
#include <vector>

#include "core/load/inputs.h"

namespace rollscope {

struct UnpackLimits {
  std::uint64_t total_bytes = std::uint64_t{8} << 30;
  // Only zstd is fast enough to find out that a file passes the total. The others are stopped sooner: past this
  // many bytes, plus kMostSwelling times what they have read.
  std::uint64_t free_bytes = std::uint64_t{512} << 20;
  static constexpr std::uint64_t kMostSwelling = 200;
  static constexpr std::size_t kMostFiles = 10'000;
  static constexpr int kMostLayers = 4;
};

// The plain files inside a file, or else that file itself.
Result<std::vector<Input>> unpack(const Input& file, const Proceed& proceed, UnpackLimits limits = {});

}  // namespace rollscope
