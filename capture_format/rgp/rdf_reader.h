// Reads a profile from the chunks of an RDF container.
#pragma once

#include "capture_format/rgp/profile.h"

namespace rollscope::rgp {

// All chunks together may unpack to this many times the file's size, plus the allowance. Thread traces
// shrink by a factor of 3 to 10.
inline constexpr std::uint64_t kMaxUnpackRatio = 200;
inline constexpr std::uint64_t kUnpackAllowanceBytes = std::uint64_t{64} << 20;

Result<Profile> readRdfProfile(Bytes file);

}  // namespace rollscope::rgp
