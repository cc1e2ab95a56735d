// What a timeline's bar says of a render pass.
#pragma once

#include <cstdint>
#include <optional>

#include "core/model/capture.h"

namespace rollscope {

struct PassOutline {
  std::uint32_t number = 0;
  EventIndex first_event = 0;
  std::uint64_t draws = 0;
  std::optional<LabelId> label;  // the innermost that holds the program's draws

  // A pass may go on through several blocks, which must come in order.
  void add(const Names& names, const Block& block, const RenderPass& part);
};

}  // namespace rollscope
