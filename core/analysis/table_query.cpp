#include "core/analysis/table_query.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "capture_format/support/text.h"
#include "core/analysis/table_groups.h"

namespace rollscope {
namespace {

// Adds the rows above those in `rows`.
void addAncestors(const Table& table, std::vector<std::size_t>& rows) {
  std::vector<bool> kept(table.rows);
  for (const std::size_t row : rows) {
    kept[row] = true;
  }
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (const auto parent = table.parent(rows[at]); parent && !kept[*parent]) {
      kept[*parent] = true;
      rows.push_back(*parent);
    }
  }
  std::sort(rows.begin(), rows.end());
}

void sortRows(const Table& table, std::size_t by, bool descending, std::vector<std::size_t>& rows) {
  constexpr double kLast = std::numeric_limits<double>::infinity();
  // A text's key is its number in `texts` at first, and then its place in the alphabet.
  std::map<std::string, std::size_t, std::less<>> texts;
  std::vector<std::pair<double, std::size_t>> keyed;
  std::vector<bool> is_text;
  keyed.reserve(rows.size());
  for (const std::size_t row : rows) {
    const Cell cell = table.cell(row, by);
    std::optional<double> key = cell.number();
    is_text.push_back(!key && cell.hasValue());
    if (is_text.back()) {
      const auto found = texts.find(cell.text());
      key = (found != texts.end() ? found : texts.emplace(cell.text(), texts.size()).first)->second;
    }
    keyed.emplace_back(key && !std::isnan(*key) ? *key : kLast, row);
  }
  std::multimap<std::string, std::size_t> alphabet;
  for (const auto& [text, number] : texts) {
    alphabet.emplace(lowerCase(text), number);
  }
  std::vector<double> ranks(texts.size());
  double rank = 0;
  for (auto text = alphabet.begin(); text != alphabet.end(); ++text) {
    rank += text != alphabet.begin() && text->first != std::prev(text)->first ? 1 : 0;
    ranks[text->second] = rank;
  }
  for (std::size_t at = 0; at < keyed.size(); ++at) {
    double& key = keyed[at].first;
    key = is_text[at] ? ranks[static_cast<std::size_t>(key)] : key;
    key = descending && key != kLast ? -key : key;
  }
  if (!std::is_sorted(keyed.begin(), keyed.end())) {
    std::sort(keyed.begin(), keyed.end());
    std::transform(keyed.begin(), keyed.end(), rows.begin(), [](const auto& entry) { return entry.second; });
  }
}

// Brings siblings together, in the order that they have.
void arrangeTree(TableView& view) {
  const std::vector<std::size_t> sorted = view.rows;
  view.top_rows = 0;
  for (const std::size_t row : sorted) {
    const auto parent = view.table.parent(row);
    ++(parent ? view.branches[*parent].count : view.top_rows);
  }
  std::size_t next = view.top_rows;
  for (auto& [row, branch] : view.branches) {
    branch.first = std::exchange(next, next + branch.count);
    branch.count = 0;
  }
  TableView::Branch top;
  for (const std::size_t row : sorted) {
    const auto parent = view.table.parent(row);
    TableView::Branch& siblings = parent ? view.branches[*parent] : top;
    if (const auto own = view.branches.find(row); own != view.branches.end()) {
      own->second.place = siblings.count;
    }
    view.rows[siblings.first + siblings.count++] = row;
  }
}

}  // namespace

std::span<const std::size_t> TableView::childrenOf(std::optional<std::size_t> row) const {
  if (!row) {
    return std::span(rows).first(top_rows);
  }
  const auto branch = branches.find(*row);
  return branch == branches.end() ? std::span<const std::size_t>()
                                  : std::span(rows).subspan(branch->second.first, branch->second.count);
}

double TableView::shareOf(std::size_t row, std::size_t column) const {
  const double all = totals.cell(0, column).number().value_or(0);
  return all > 0 ? std::clamp(table.cell(row, column).number().value_or(0) / all, 0.0, 1.0) : 0;
}

Table TableView::flattened() const {
  std::vector<std::size_t> order;
  std::vector<std::size_t> waiting(rows.rend() - static_cast<std::ptrdiff_t>(top_rows), rows.rend());
  while (!waiting.empty()) {
    order.push_back(waiting.back());
    waiting.pop_back();
    const auto children = childrenOf(order.back());
    waiting.insert(waiting.end(), children.rbegin(), children.rend());
  }
  return subset(table, std::move(order));
}

TableView queryTable(Table table, TableQuery query) {
  TableView view;
  const auto all =
      std::make_shared<RowGroup>(RowGroup{.name = "All", .totals = std::vector<ColumnTotal>(table.columns.size())});
  const std::vector<std::size_t> totalled = totalledColumns(table);
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (query.filter.matches(table, row)) {
      view.rows.push_back(row);
      // A tree's upper rows already hold the totals of those below.
      if (!table.parent || !table.parent(row)) {
        all->add(table, totalled, row);
      }
    }
  }
  view.matches = view.rows.size();
  if (table.parent) {
    addAncestors(table, view.rows);
  } else if (query.group_by) {
    groupRows(table, *query.group_by, view.rows);
  }
  if (query.sort_by && *query.sort_by < table.columns.size()) {
    sortRows(table, *query.sort_by, query.descending, view.rows);
  }
  view.totals = {.columns = table.columns, .rows = 1, .clock = table.clock};
  view.totals.cell = [all, columns = table.columns](std::size_t, std::size_t column) {
    return all->cell(columns, column);
  };
  view.table = std::move(table);
  view.top_rows = view.rows.size();
  if (view.table.parent) {
    arrangeTree(view);
  }
  return view;
}

}  // namespace rollscope
