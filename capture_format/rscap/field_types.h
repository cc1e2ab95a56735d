// What the structs that are generated from the .proto files are made of.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "capture_format/support/bytes.h"
#include "capture_format/support/shared_span.h"

namespace rollscope::rscap {

// Marks a column that is stored as differences between neighbours.
struct AsDeltas {};

inline SharedBytes shareBytes(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {owner, asBytes(*owner)};
}

}  // namespace rollscope::rscap
