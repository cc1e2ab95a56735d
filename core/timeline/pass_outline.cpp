#include "core/timeline/pass_outline.h"

namespace rollscope {

void PassOutline::add(const Names& names, const Block& block, const RenderPass& part) {
  number = part.number;
  first_event = draws == 0 ? block.first_event + part.first_row : first_event;
  for (std::size_t row = part.first_row; row < part.end_row; ++row) {
    draws += block.isDraw(row) ? 1 : 0;
    if (const LabelId own = valueAt(block.events.label, row);
        block.isDraw(row) && !block.isDriversDraw(row) && own != label) {
      label = names.commonLabel(label.value_or(own), own);
    }
  }
}

}  // namespace rollscope
