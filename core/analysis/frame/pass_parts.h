// What belongs to one render pass.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/analysis/tables.h"

namespace rollscope {

// Its number; none between passes.
std::optional<std::uint32_t> passOfEvent(const Capture& capture, EventIndex event);

// The last part of a pass, which may span blocks.
struct PassPlace {
  std::uint32_t frame = 0;
  const RenderPass* pass = nullptr;  // null if there is no such pass
};
PassPlace findPass(const Capture& capture, std::uint32_t number);

bool hasPictures(const Capture& capture);

// The table `id` for that pass alone. Its barriers include those since the pass before.
Result<Table> tableForPass(std::string_view id, TableSource source, std::uint32_t pass);

}  // namespace rollscope
