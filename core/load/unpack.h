// Undoes compression in memory, within a limit.
#pragma once

#include <functional>
#include <string>

#include "core/load/inputs.h"

namespace rollscope {

inline constexpr std::uint64_t kMaxUnpackedBytes = std::uint64_t{8} << 30;

// Undoes zstd compression; other bytes come back as they are. `proceed` can stop it early.
Result<std::vector<Input>> unpack(const Input& file, const std::function<bool()>& proceed,
                                  std::uint64_t limit = kMaxUnpackedBytes);

}  // namespace rollscope
