// Finds the chunks of a .rgp file in the older container.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture_format/support/bytes.h"

namespace rollscope::rgp {

inline constexpr std::uint64_t kLegacyFileHeaderBytes = 56;

struct LegacyChunk {
  enum Type : std::uint8_t {
    kAsicInfo = 0,
    kSqttDescription = 1,
    kSqttData = 2,
    kApiInfo = 3,
    kQueueTimings = 5,
    kClockCalibration = 6,
    kCpuInfo = 7,
    kCounters = 8,
    kCodeObjects = 9,
    kLoaderEvents = 10,
    kPipelineNames = 11,
    kDerivedCounters = 128,
  };
  std::uint8_t type = 0;
  std::uint8_t index = 0;  // among the chunks of its type
  std::uint64_t offset = 0;
  Bytes bytes;  // with the header, from which fields' offsets count

  std::string place() const;
};

// Walks the chain. Where it breaks, this adds to `damage` and looks for the next sound chunk. No two
// chunks overlap.
std::vector<LegacyChunk> listLegacyChunks(Bytes file, std::vector<std::string>& damage);

}  // namespace rollscope::rgp
