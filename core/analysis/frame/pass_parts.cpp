#include "core/analysis/frame/pass_parts.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace rollscope {

std::optional<std::uint32_t> passOfEvent(const Capture& capture, EventIndex event) {
  const EventRef place = capture.locate(event);
  const RenderPass* const pass = place.block != nullptr ? place.block->passOf(place.row) : nullptr;
  return pass != nullptr ? std::optional(pass->number) : std::nullopt;
}

PassPlace findPass(const Capture& capture, std::uint32_t number) {
  PassPlace place;
  for (const auto& block : capture.blocks) {
    for (const RenderPass& pass : block->passes) {
      place = pass.number == number ? PassPlace{block->frame, &pass} : place;
    }
  }
  return place;
}

bool hasPictures(const Capture& capture) {
  return std::any_of(capture.blocks.begin(), capture.blocks.end(), [](const auto& block) {
    return std::any_of(block->passes.begin(), block->passes.end(),
                       [](const RenderPass& pass) { return pass.picture != nullptr; });
  });
}

Result<Table> tableForPass(std::string_view id, TableSource source, std::uint32_t pass) {
  if (id != "barriers") {
    source.scope.pass = pass;
    source.report.reset();
    return makeTable(id, source);
  }
  return makeTable(id, source).map([&](Table&& barriers) {
    return withEvents(std::move(barriers), *source.capture, [&](const EventRef& event) {
      const std::vector<RenderPass>& passes = event.block->passes;
      const auto next = std::partition_point(passes.begin(), passes.end(),
                                             [&](const RenderPass& each) { return each.end_row <= event.row; });
      return next != passes.end() && next->number == pass;
    });
  });
}

}  // namespace rollscope
