#pragma once

#include <functional>
#include <string>

#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"
#include "capture_format/support/shared_span.h"

namespace rollscope {

inline constexpr std::uint64_t kMaxUnpackedBytes = std::uint64_t{8} << 30;

struct Unpacked {
  SharedBytes bytes;
  std::string damage;  // why `bytes` ends early; empty if it is whole
};

// Undoes zstd compression; other bytes come back as they are. `proceed` can stop it early.
Result<Unpacked> unpack(const SharedBytes& bytes, const std::function<bool()>& proceed,
                        std::uint64_t limit = kMaxUnpackedBytes);

}  // namespace rollscope
