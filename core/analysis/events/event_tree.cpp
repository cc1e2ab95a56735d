#include "core/analysis/events/event_tree.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/analysis/table_query.h"
#include "core/model/terms.h"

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

struct LabelNode {
  std::size_t row = 0;  // of the grouped events
  std::size_t depth = 0;
  std::optional<std::size_t> parent;
};

void listLabels(const TableView& view, std::optional<std::size_t> parent, std::vector<LabelNode>& nodes) {
  for (const std::size_t row : view.childrenOf(parent ? std::optional(nodes[*parent].row) : std::nullopt)) {
    if (!view.branches.contains(row)) {
      return;  // a group holds either groups or events
    }
    nodes.push_back({row, parent ? nodes[*parent].depth + 1 : 0, parent});
    listLabels(view, nodes.size() - 1, nodes);
  }
}

}  // namespace

Result<Table> eventsForTree(const TableSource& source) {
  return makeTable("events", source).map([&](Table table) {
    const auto firsts = std::make_shared<const std::vector<EventIndex>>(firstEventsOfSubmits(*source.capture));
    appendColumn(table, {"submit", firsts->empty() ? "" : "Submit", Unit::kNumber, "Counted from 0 in the capture."},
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

Result<Table> eventTreeTable(const TableSource& source) {
  return makeTable("events", source).map([&](Table events) {
    constexpr auto kSum = Column::Total::kSum;
    appendColumn(events, {.key = "draws", .unit = Unit::kCount, .total = kSum},
                 [kind = events.columnOf("kind").value_or(0)](const auto& cell, std::size_t row) {
                   return Cell(cell(row, kind).text() == kindName(EventKind::kDraw));
                 });
    const TableView view = queryTable(events, {.group_by = events.columnOf("label")});
    const auto nodes = std::make_shared<std::vector<LabelNode>>();
    listLabels(view, std::nullopt, *nodes);

    // Only the groups' rows are read, and they change no cache.
    const auto grouped = std::make_shared<const Table>(view.table);
    const auto total = [&](std::string_view key) {
      return [grouped, column = grouped->columnOf(key).value_or(0)](const LabelNode& node) {
        return grouped->cell(node.row, column);
      };
    };
    const Basis counted = source.capture->countBasis();
    Table tree = tableOf<LabelNode>(
        nodes, *nodes,
        {{{"label", "Label"}, total("label")},
         {{"name", "Name"}, total("group")},
         {{"depth", "", Unit::kNumber}, &LabelNode::depth},
         {{"events", "Events", Unit::kCount, "", counted, kSum}, total("rows")},
         {{"draws", "Draws", Unit::kCount, "", counted, kSum}, total("draws")},
         {{"rolls", "Rolls", Unit::kCount, terms::kRoll, counted, kSum}, total("rolled")},
         {{"redundant", "Redundant", Unit::kCount, terms::kRedundantRoll, counted, kSum}, total("redundant")},
         {{"duration_ns", "Duration", Unit::kDuration, "With its barriers' waits.", {}, kSum}, total("duration_ns")},
         {{"stall_ns", "Stall", Unit::kDuration, terms::kStall, Basis::kModelled, kSum}, total("stall_ns")},
         {{"basis", "Basis", Unit::kText, "Of the durations.", {}, Column::Total::kDistinct}, total("basis")}});
    tree.parent = [nodes](std::size_t row) { return (*nodes)[row].parent; };
    tree.order = {"name", "rolls", "stall_ns", "duration_ns", "draws", "events", "redundant", "basis"};
    tree.clock = events.clock;
    return tree;
  });
}

}  // namespace rollscope
