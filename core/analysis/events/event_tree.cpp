#include "core/analysis/events/event_tree.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace rollscope {
namespace {

// `cell_of(cell, row)` may read the earlier columns through `cell`.
void appendColumn(Table& table, Column column, auto cell_of) {
  table.cell = [added = table.columns.size(), cell_of, cell = std::move(table.cell)](std::size_t row, std::size_t at) {
    return at == added ? cell_of(cell, row) : cell(row, at);
  };
  table.columns.push_back(std::move(column));
}

std::vector<EventIndex> firstEventsOfSubmits(const Capture& capture) {
  std::vector<EventIndex> firsts;
  for (const auto& block : capture.blocks) {
    for (const rscap::Submit& submit : block->submits) {
      if (!submit.continued) {
        firsts.push_back(block->first_event + std::min<std::size_t>(submit.first_command, block->size()));
      }
    }
  }
  std::sort(firsts.begin(), firsts.end());
  return firsts;
}

}  // namespace

Result<Table> eventsForTree(const TableSource& source) {
  return makeTable("events", source).map([&](Table table) {
    const auto firsts = std::make_shared<const std::vector<EventIndex>>(firstEventsOfSubmits(*source.capture));
    appendColumn(table,
                 {"submit", firsts->empty() ? "" : "Submit", Unit::kNumber,
                  "Counted from 0 in the frames that the table covers."},
                 [firsts, event_of = table.event](const auto& /*cell*/, std::size_t row) {
                   const auto begun = std::upper_bound(firsts->begin(), firsts->end(), event_of(row).value_or(0));
                   return begun == firsts->begin() ? Cell() : Cell(begun - firsts->begin() - 1);
                 });
    const std::size_t duration = table.columnOf("duration_ns").value_or(0);
    const std::size_t stall = table.columnOf("stall_ns").value_or(0);
    appendColumn(table,
                 {"cost_ns",
                  table.columns[stall].title.empty() ? "" : "With stall",
                  Unit::kDuration,
                  "Its duration, and the modelled stall before it where that is known. A stall overlaps earlier work.",
                  {},
                  Column::Total::kSum},
                 [duration, stall](const auto& cell, std::size_t row) {
                   const std::optional<double> own = cell(row, duration).number();
                   return own ? Cell(*own + cell(row, stall).number().value_or(0)) : Cell();
                 });
    table.order = {"index", "name",  "rolled",   "duration_ns", "stall_ns", "cost_ns",  "context",
                   "cause", "label", "pipeline", "pass",        "size",     "start_ns", "basis"};
    return table;
  });
}

}  // namespace rollscope
