// The tables of targets and barriers.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/analysis/frame/target_words.h"
#include "core/analysis/frame/vulkan_words.h"
#include "core/analysis/tables.h"
#include "core/model/terms.h"

namespace rollscope {
namespace {

struct TargetRow : Target {
  std::uint32_t pass = 0;
  std::uint32_t frame = 0;
  EventIndex event = 0;
};

struct BarrierRow : Barrier {
  std::uint32_t frame = 0;
  EventIndex event = 0;  // its wait for idle, or else the work next to it
  std::uint64_t after_draws = 0;
  std::uint64_t after_dispatches = 0;
  std::optional<std::uint32_t> pass;
  bool in_scope = true;  // tested only if a later part gives the row
};

struct BarriersSoFar {
  std::uint64_t draws = 0;
  std::uint64_t dispatches = 0;
  std::vector<BarrierRow> open;  // the last, since the next part may add to it
};

struct TargetsSoFar {
  std::optional<std::uint32_t> last_pass;
};

template <typename Row>
Result<Table> tableOfParts(const TableSource& source, std::vector<Row> rows, std::vector<Field<Row>> fields) {
  const Blocks& blocks = source.capture->blocks;
  if (rows.empty() &&
      std::none_of(blocks.begin(), blocks.end(), [](const auto& block) { return block->parts.has_value(); })) {
    return fail("it holds no packets; `rollscope record --virtual GPU` gives them");
  }
  fields.push_back({{"frame", source.spansFrames() ? "Frame" : "", Unit::kNumber}, &Row::frame});
  const auto list = std::make_shared<const std::vector<Row>>(std::move(rows));
  Table table = tableOf<Row>(list, *list, std::move(fields));
  table.event = [list, count = source.capture->eventCount()](std::size_t row) {
    return (*list)[row].event < count ? std::optional((*list)[row].event) : std::nullopt;
  };
  return table;
}

std::vector<BarrierRow> barrierRows(const TableSource& source) {
  const auto so_far = source.carry<BarriersSoFar>();
  std::vector<BarrierRow> rows = std::exchange(so_far->open, {});
  std::uint64_t& draws = so_far->draws;
  std::uint64_t& dispatches = so_far->dispatches;
  for (const auto& block : source.capture->blocks) {
    const std::vector<EventKind>& kinds = block->events.kind;
    std::size_t counted = 0;
    const auto count_to = [&](std::size_t end) {
      for (; counted < end; ++counted) {
        draws += kinds[counted] == EventKind::kDraw ? 1 : 0;
        dispatches += kinds[counted] == EventKind::kDispatch ? 1 : 0;
      }
    };
    for (std::size_t index = 0; block->parts && index < block->parts->barriers.size(); ++index) {
      const Barrier& barrier = block->parts->barriers[index];
      count_to(barrier.row);
      // One gap may lie in two blocks.
      if (BarrierRow* const last = rows.empty() ? nullptr : &rows.back();
          last != nullptr && last->frame == block->frame &&
          last->after_draws + last->after_dispatches == draws + dispatches) {
        last->actions |= barrier.actions;
        last->call = barrier.calls > 0 ? barrier.call : last->call;
        last->calls += barrier.calls;
        last->driver_work += barrier.driver_work;
        last->dependencies = barrier.dependencies ? barrier.dependencies : last->dependencies;
        continue;
      }
      const bool steps_back =
          barrier.row > 0 && (barrier.row == kinds.size() || kinds[barrier.row - 1] == EventKind::kBarrier);
      const RenderPass* const pass = block->passOf(barrier.row);
      const bool inside = pass != nullptr && (pass->continued || pass->first_row < barrier.row);
      rows.push_back({barrier, block->frame, block->first_event + barrier.row - (steps_back ? 1 : 0), draws, dispatches,
                      inside ? std::optional(pass->number) : std::nullopt});
    }
    count_to(kinds.size());
  }
  if (!source.is_last && !rows.empty()) {
    rows.back().in_scope &= source.scope.isWhole() || eventTest(source)(rows.back().event);
    so_far->open = {rows.back()};
    rows.pop_back();
  }
  std::erase_if(rows, [](const BarrierRow& row) { return !row.in_scope; });
  return rows;
}

}  // namespace

Result<Table> targetTable(const TableSource& source) {
  std::vector<TargetRow> rows;
  const auto so_far = source.carry<TargetsSoFar>();
  forEachBlockInScope(source, [&](const Block& block) {
    for (const RenderPass& pass : block.passes) {
      if (countsAny(block, pass.first_row, pass.end_row) && so_far->last_pass != pass.number) {
        for (const Target& target : pass.targets) {
          so_far->last_pass = pass.number;
          rows.push_back({target, pass.number, block.frame, block.first_event + pass.first_row});
        }
      }
    }
  });
  using enum Unit;
  using Row = const TargetRow&;
  constexpr Basis kExact = Basis::kExact;
  const bool has_images = std::any_of(rows.begin(), rows.end(), [](Row t) { return t.image != nullptr; });
  const auto with_layer = [has_images](const char* title) { return has_images ? title : ""; };
  return tableOfParts<TargetRow>(
      source, std::move(rows),
      {{{"pass", "Pass", kNumber, terms::kPass}, &TargetRow::pass},
       {{"slot", "Slot", kText, "A colour attachment's number, or depth."},
        [](Row t) { return t.isDepth() ? "depth" : std::to_string(t.slot); }},
       {{"width", "Width", kCount, "Of the bound mip level. gfx8 pads it, and gfx12 pads a linear target's.", kExact},
        &TargetRow::width},
       {{"height", "Height", kCount, "Of the bound mip level. gfx8 pads it.", kExact}, &TargetRow::height},
       {{"samples", "Samples", kCount, "", kExact}, &TargetRow::samples},
       {{"format", "Format", kText, "The bits of each channel, and their type.", kExact},
        [gpu = source.capture->gpu](Row t) { return targetFormat(gpu->family, t); }},
       {{"compression", "Compression", kText, "What is enabled at the pass's first draw. Unknown for colour on gfx12.",
         kExact},
        [](Row t) { return compressionNames(t); }},
       {{"linear", "Linear", kFlag, "It is not tiled, as a virtual Radeon's window is not, and so never compressed.",
         kExact},
        &TargetRow::linear},
       {{"mip", "Mip", kNumber}, &TargetRow::mip},
       {{"layer", "Layer", kNumber, "The first that is bound."}, &TargetRow::layer},
       {{"address", "Address", kHex, "Equal where passes share an image."}, &TargetRow::address},
       {{"image", with_layer("Image"), kText, "The name that the program gave it."},
        [](Row t) { return imageName(t); }},
       {{"load", with_layer("Load"), kText, "Of the first of the program's render passes within the pass.", kExact},
        [](Row t) { return std::string(loadName(t)); }},
       {{"store", with_layer("Store"), kText, "Of the last of them.", kExact},
        [](Row t) { return std::string(storeName(t)); }},
       {{"why_uncompressed", with_layer("Uncompressed for"), kText,
         "What about the image is known to cost it DCC, or HTILE, on this GPU."},
        [gpu = source.capture->gpu](Row t) { return joinObstacles(compressionObstacles(gpu->family, t)); }}});
}

Result<Table> barrierTable(const TableSource& source) {
  using enum Unit;
  using Row = const BarrierRow&;
  constexpr Basis kExact = Basis::kExact;
  std::vector<BarrierRow> rows = barrierRows(source);
  const bool has_calls = std::any_of(rows.begin(), rows.end(), [](Row b) { return b.calls > 0; });
  const bool has_masks = std::any_of(rows.begin(), rows.end(), [](Row b) { return b.dependencies != nullptr; });
  const auto words = [](ActionSort sort) { return [sort](Row b) { return actionWords(b.actions, sort); }; };
  const auto if_called = [](std::uint32_t Barrier::*count) {
    return [count](Row b) { return b.calls > 0 ? Cell(b.*count) : Cell(Cell::Inapplicable()); };
  };
  return tableOfParts<BarrierRow>(
             source, std::move(rows),
             {{{"event", "#", kNumber, "Its wait for idle, or else the draw or dispatch next to it."},
               &BarrierRow::event},
              {{"after_draws", "After draws", kCount, "The draws before it in the capture.", kExact},
               &BarrierRow::after_draws},
              {{"after_dispatches", "After dispatches", kCount, "", kExact}, &BarrierRow::after_dispatches},
              {{"actions", ""}, [](Row b) { return actionNames(b.actions); }},
              {{"waits", "Waits for", kText, "The work that must end before more begins.", kExact},
               words(ActionSort::kWait)},
              {{"flushes", "Flushes", kText, "The caches that are written out.", kExact}, words(ActionSort::kFlush)},
              {{"invalidates", "Invalidates", kText, "The caches that are emptied.", kExact},
               words(ActionSort::kInvalidate)},
              {{"pass", "Within pass", kNumber, "The pass that it interrupts."},
               [](Row b) { return b.pass ? Cell(*b.pass) : Cell(Cell::Inapplicable()); }},
              {{"call", has_calls ? "Call" : "", kText,
                "The last of the program's barrier commands that this gap may serve."},
               [capture = source.capture](Row b) { return capture->names.text(b.call); }},
              {{"calls", has_calls ? "Calls" : "", kCount, "The program's barrier commands that this gap may serve.",
                kExact},
               if_called(&Barrier::calls)},
              {{"driver_work", has_calls ? "Driver's work" : "", kCount,
                "The draws and dispatches that the driver made next: changes of layout, and a pass's clears.", kExact},
               if_called(&Barrier::driver_work)},
              {{"resources", has_masks ? "Resources" : "", kText,
                "What those commands name, with any change of layout."},
               [](Row b) { return barrierResources(b); }},
              {{"source", has_masks ? "From" : "", kText, "Their source stages and accesses."},
               [](Row b) { return barrierSource(b); }},
              {{"destination", has_masks ? "To" : "", kText, "Their destination stages and accesses."},
               [](Row b) { return barrierDestination(b); }}})
      .map([](Table&& table) {
        table.by_event = true;
        return std::move(table);
      });
}

}  // namespace rollscope
