// The tables that rank draws and pipelines by their modelled cost.
#include <algorithm>
#include <map>
#include <utility>

#include "core/analysis/frame/costs.h"
#include "core/analysis/tables.h"
#include "core/model/terms.h"

namespace rollscope {
namespace {

struct CostRow {
  EventIndex event = 0;  // of a pipeline, its first draw
  PipelineId pipeline = 0;
  std::optional<std::uint32_t> pass;
  std::uint64_t draws = 0;
  Cost cost;
  std::size_t rank = 0;
};

struct CostsSoFar {
  explicit CostsSoFar(const ModelSettings& settings) : meter(settings) {}

  CostMeter meter;
  std::uint64_t draws = 0;
  std::uint64_t known = 0;
  std::vector<CostRow> rows;
  std::map<PipelineId, std::size_t> places;  // among the rows
};

// Of the program's draws whose work is known: a row for each, or for each pipeline. No part but the last gives any.
Result<std::vector<CostRow>> costedRows(const TableSource& source, bool by_pipeline) {
  const auto so_far = source.carry<CostsSoFar>(source.settings);
  std::vector<CostRow>& rows = so_far->rows;
  forEachBlockInScope(source, [&](const Block& block) {
    const std::vector<Cost> costs = so_far->meter.next(*source.capture, block);
    for (std::size_t row = 0; row < block.size(); ++row) {
      const bool is_programs = block.isDraw(row) && block.counts(row) && !block.isDriversDraw(row);
      so_far->draws += is_programs ? 1 : 0;
      if (!is_programs || costs.empty() || !isWorkKnown(block, row)) {
        continue;
      }
      ++so_far->known;
      const PipelineId pipeline = valueAt(block.events.pipeline, row);
      const std::size_t place =
          by_pipeline ? so_far->places.try_emplace(pipeline, rows.size()).first->second : rows.size();
      if (place == rows.size()) {
        rows.push_back({block.first_event + row, pipeline, block.passOf(row)->number});
      }
      ++rows[place].draws;
      rows[place].cost += costs[row];
    }
  });
  if (!source.is_last) {
    return fail("its draws are ranked once all have been read");
  }
  if (const std::string obstacle = rankingObstacle(so_far->draws, so_far->known); !obstacle.empty()) {
    return fail("its draws cannot be ranked: " + obstacle);
  }
  return std::move(rows);
}

Table rankedTable(const TableSource& source, std::vector<CostRow> rows, const std::vector<Field<CostRow>>& own) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.cost.total() > b.cost.total(); });
  std::int64_t whole = 0;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    rows[index].rank = index + 1;
    whole += rows[index].cost.total();
  }
  using Row = const CostRow&;
  const Clock clock{source.capture->gpu->clockHz()};
  std::vector<Field<CostRow>> fields{
      {{"rank", "Rank", Unit::kNumber, "", Basis::kModelled}, &CostRow::rank},
      {{"pipeline", "Pipeline"},
       [capture = source.capture](Row row) { return capture->names.pipelineName(row.pipeline); }},
      {{"cost_ns", "Cost", Unit::kDuration, terms::kCost, Basis::kModelled, Column::Total::kSum},
       [clock](Row row) {
         return Ticks{row.cost.total(), clock};
       }},
      {{"share", "Share", Unit::kShare, "Of all that is listed.", Basis::kModelled, Column::Total::kSum},
       [whole](Row row) { return static_cast<double>(row.cost.total()) / std::max(static_cast<double>(whole), 1.0); }},
      {{"bound", "Bound by", Unit::kText, terms::kBoundBy, Basis::kModelled},
       [](Row row) { return limitName(row.cost.limit()); }}};
  fields.insert(fields.end(), own.begin(), own.end());
  const auto list = std::make_shared<const std::vector<CostRow>>(std::move(rows));
  Table table = tableOf<CostRow>(list, *list, std::move(fields));
  table.event = [list](std::size_t row) { return (*list)[row].event; };
  table.clock = clock;
  return table;
}

}  // namespace

Result<Table> drawCostTable(const TableSource& source) {
  return costedRows(source, false).map([&](std::vector<CostRow>&& draws) {
    return rankedTable(source, std::move(draws),
                       {{{"event", "#", Unit::kNumber, "The draw's number in the capture."}, &CostRow::event},
                        {{"pass", "Pass", Unit::kNumber, terms::kPass}, &CostRow::pass}});
  });
}

Result<Table> pipelineCostTable(const TableSource& source) {
  return costedRows(source, true).map([&](std::vector<CostRow>&& pipelines) {
    return rankedTable(source, std::move(pipelines),
                       {{{"draws", "Draws", Unit::kCount, "", Basis::kExact, Column::Total::kSum}, &CostRow::draws}});
  });
}

}  // namespace rollscope
