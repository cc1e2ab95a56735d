// What belongs to one render pass.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/analysis/tables.h"

namespace rollscope {

// Its number; none between passes.
std::optional<std::uint32_t> passOfEvent(const Capture& capture, EventIndex event);

// The table `id` for that pass alone. Its barriers include those since the pass before.
Result<Table> tableForPass(std::string_view id, TableSource source, std::uint32_t pass);

}  // namespace rollscope
