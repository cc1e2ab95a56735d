// Loads a trace that a test holds in a string.
#pragma once

#include <string>
#include <vector>

#include "core/load/load.h"

namespace rollscope::test {

inline Result<Capture> loadText(const std::string& bytes, const std::string& name = "synthetic.rgp",
                                const LoadOptions& options = {}) {
  return loadCapture(SharedBytes(std::vector<std::uint8_t>(bytes.begin(), bytes.end())), name, options);
}

}  // namespace rollscope::test
