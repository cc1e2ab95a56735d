// The table of totals by label, each with all that lies inside it.
#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/table_groups.h"
#include "core/analysis/tables.h"
#include "core/model/terms.h"

namespace rollscope {
namespace {

// Of the table of events.
constexpr std::array kTotalledKeys{"rolled", "redundant", "duration_ns", "stall_ns", "basis"};

struct LabelTotals {
  EventIndex first_event = ~EventIndex{0};
  std::uint64_t events = 0;
  std::uint64_t draws = 0;
  std::array<ColumnTotal, kTotalledKeys.size()> columns;

  void add(const LabelTotals& other) {
    first_event = std::min(first_event, other.first_event);
    events += other.events;
    draws += other.draws;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      columns[column].add(other.columns[column]);
    }
  }
};

struct LabelNode {
  LabelId label = 0;
  bool is_rest = false;  // the label's events that lie in no inner one
  LabelTotals totals;
  std::size_t depth = 0;
  std::optional<std::size_t> parent;
};

void addEvents(const Capture& capture, const Table& events, std::vector<LabelTotals>& by_label) {
  std::array<std::size_t, kTotalledKeys.size()> columns{};
  std::transform(kTotalledKeys.begin(), kTotalledKeys.end(), columns.begin(),
                 [&](const char* key) { return events.columnOf(key).value_or(0); });
  by_label.resize(capture.names.labelCount() + 1);
  EventRef place;
  for (std::size_t row = 0; row < events.rows; ++row) {
    const EventIndex event = events.event(row).value_or(0);
    capture.seek(event, place);
    LabelTotals& totals = by_label.at(valueAt(place.block->events.label, place.row));
    totals.first_event = std::min(totals.first_event, event);
    ++totals.events;
    totals.draws += place.block->isDraw(place.row) ? 1 : 0;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      totals.columns[column].add(events.cell(row, columns[column]));
    }
  }
}

// Each label before those inside it, and siblings in the order of their first events.
std::vector<LabelNode> listLabels(const Names& names, std::vector<LabelTotals> own) {
  std::vector<std::vector<LabelNode>> inside(own.size());
  // A label's id is larger than its parent's.
  for (auto id = static_cast<LabelId>(own.size()); id-- > 0;) {
    std::vector<LabelNode>& inner = inside[id];
    if (own[id].events > 0 && (id == 0 || !inner.empty())) {
      inner.push_back({id, true, std::exchange(own[id], {})});
    }
    std::sort(inner.begin(), inner.end(),
              [](const LabelNode& a, const LabelNode& b) { return a.totals.first_event > b.totals.first_event; });
    std::for_each(inner.rbegin(), inner.rend(), [&](const LabelNode& node) { own[id].add(node.totals); });
    if (id != 0 && own[id].events > 0) {
      inside[names.label(id).parent].push_back({id, false, std::move(own[id])});
    }
  }
  std::vector<LabelNode> nodes;
  for (std::vector<LabelNode> waiting = std::move(inside[0]); !waiting.empty();) {
    const LabelNode& node = nodes.emplace_back(std::move(waiting.back()));
    waiting.pop_back();
    for (LabelNode& inner : node.is_rest ? std::vector<LabelNode>() : std::move(inside[node.label])) {
      inner.depth = node.depth + 1;
      inner.parent = nodes.size() - 1;
      waiting.push_back(std::move(inner));
    }
  }
  return nodes;
}

}  // namespace

Result<Table> eventTreeTable(const TableSource& source) {
  return makeTable("events", source).map([&](const Table& events) {
    const auto by_label = source.carry<std::vector<LabelTotals>>();
    addEvents(*source.capture, events, *by_label);
    const auto nodes = std::make_shared<const std::vector<LabelNode>>(
        source.is_last ? listLabels(source.capture->names, std::move(*by_label)) : std::vector<LabelNode>());

    using Row = const LabelNode&;
    const auto total = [&](std::size_t index) {
      return [index, column = events.columns[events.columnOf(kTotalledKeys[index]).value_or(0)]](Row node) {
        return node.totals.columns[index].cell(column);
      };
    };
    const Basis counted = source.capture->countBasis();
    constexpr auto kSum = Column::Total::kSum;
    Table tree = tableOf<LabelNode>(
        nodes, *nodes,
        {{{"label", "Label"},
          [capture = source.capture](Row node) { return capture->names.labelPath(node.is_rest ? 0 : node.label); }},
         {{"name", "Name"},
          [capture = source.capture](Row node) -> std::string_view {
            if (node.is_rest) {
              return node.label == 0 ? "(no label)" : "(no inner label)";
            }
            return capture->names.text(capture->names.label(node.label).name);
          }},
         {{"depth", "", Unit::kNumber}, &LabelNode::depth},
         {{"events", "Events", Unit::kCount, "", counted, kSum}, [](Row node) { return node.totals.events; }},
         {{"draws", "Draws", Unit::kCount, "", counted, kSum}, [](Row node) { return node.totals.draws; }},
         {{"rolls", "Rolls", Unit::kCount, terms::kRoll, counted, kSum}, total(0)},
         {{"redundant", "Redundant", Unit::kCount, terms::kRedundantRoll, counted, kSum}, total(1)},
         {{"duration_ns", "Duration", Unit::kDuration, "With its barriers' waits.", {}, kSum}, total(2)},
         {{"stall_ns", "Stall", Unit::kDuration, terms::kStall, Basis::kModelled, kSum}, total(3)},
         {{"basis", "Basis", Unit::kText, "Of the durations.", {}, Column::Total::kDistinct}, total(4)}});
    tree.parent = [nodes](std::size_t row) { return (*nodes)[row].parent; };
    tree.order = {"name", "rolls", "stall_ns", "duration_ns", "draws", "events", "redundant", "basis"};
    tree.clock = events.clock;
    return tree;
  });
}

}  // namespace rollscope
