// Ties a profile's code objects to the addresses at which they were loaded.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "capture_format/rgp/profile.h"

namespace rollscope::rgp {

struct StoredCode {
  Bytes elf;
  std::optional<std::uint64_t> hash;  // if the container gives it
};

struct CodeLoad {
  std::uint64_t address = 0;
  std::uint64_t hash = 0;
};

// Fills the profile's `code` and `kernels`. An object that is not sound adds nothing.
void addCode(const std::vector<StoredCode>& stored, const std::vector<CodeLoad>& loads, Profile& profile);

}  // namespace rollscope::rgp
