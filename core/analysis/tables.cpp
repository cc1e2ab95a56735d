#include "core/analysis/tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/analyzer.h"

namespace rollscope {
namespace {

constexpr TableType kTableTypes[] = {
    {"events", "Events", eventTable},
    {"event-tree", "Totals by label", eventTreeTable},
    {"rolls", "Registers written in each roll", rollTable},
    {"waves", "Waves", waveTable},
    {"instructions", "Instruction timing", instructionTable},
    {"frames", "Frames", frameTable},
    {"counts", "Counts", countTable},
    {"findings", "Findings", findingTable},
    {"rules", "What was checked", ruleTable},
    {"stalls", "Stalls", runTable},
    {"habits", "Causes", habitTable},
    {"causes", "Causes by state", causeTable},
    {"labels", "Causes by label", labelTable},
    {"pipelines", "Causes by pipeline", pipelineTable},
    {"registers", "Registers changed most often", registerTable},
    {"what-if", "What if", whatIfTable},
    {"passes", "Passes", passTable},
    {"targets", "Targets", targetTable},
    {"barriers", "Barriers", barrierTable},
    {"shaders", "Shaders", shaderTable},
    {"isa", "Shader code", isaTable},
    {"pipeline-costs", "Costliest pipelines", pipelineCostTable},
    {"draw-costs", "Costliest draws", drawCostTable},
    {"pipeline-times", "Time by pipeline"},
    {"label-times", "Time by label"},
    {"pipeline-waves", "Waves by pipeline"},
    {"checks", "The program's own checks"},
    {"races", "Races and faults", raceTable},
    {"unchecked", "Unchecked dispatches"},
};

Result<Table> sectionTable(const TableType& type, const TableSource& source) {
  const Table* const table = findFactTable(source.needReport()->sections, type.id);
  if (table == nullptr) {
    return fail(fmt::format(
        "it holds no table '{}'; that comes from {}", type.id,
        type.id == "pipeline-waves" ? "a Radeon's thread trace" : "`rollscope record` on a GPU that runs shaders"));
  }
  return *table;
}

Table keepRows(Table table, const std::function<bool(EventIndex)>& keep) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (const auto event = table.event(row); event && keep(*event)) {
      rows.push_back(row);
    }
  }
  return subset(std::move(table), std::move(rows));
}

Table inScope(Table table, const TableSource& source) {
  const std::vector<bool> held = eventsInScope(source);
  return keepRows(std::move(table), [&](EventIndex event) { return valueAt(held, event); });
}

}  // namespace

const std::shared_ptr<const Report>& TableSource::needReport() const {
  return report ? report : report = std::make_shared<const Report>(analyze(*capture, settings, scope, run));
}

const std::shared_ptr<const CaptureSchedule>& TableSource::needSchedule() const {
  return schedule ? schedule
                  : schedule = std::make_shared<const CaptureSchedule>(scheduleCapture(*capture, settings, run));
}

std::vector<bool> eventsInScope(const TableSource& source) {
  const Capture& capture = *source.capture;
  const CaptureSchedule* const schedule = source.scope.time_ns ? source.needSchedule().get() : nullptr;
  ScopeTest test(source.scope);
  std::vector<bool> held;
  for (std::size_t index = 0; index < capture.blocks.size(); ++index) {
    const std::vector<bool> rows = test.rowsOf(capture.names, *capture.blocks[index],
                                               schedule != nullptr ? schedule->blocks[index].get() : nullptr,
                                               schedule != nullptr ? schedule->origin_ns : 0);
    held.resize(capture.blocks[index]->first_event);
    held.insert(held.end(), rows.begin(), rows.end());
  }
  return held;
}

std::span<const TableType> tableTypes() { return kTableTypes; }

Result<Table> makeTable(std::string_view id, const TableSource& source) {
  const auto* const type = std::find_if(std::begin(kTableTypes), std::end(kTableTypes),
                                        [&](const TableType& each) { return each.id == id; });
  if (type == std::end(kTableTypes)) {
    return fail(fmt::format("there is no table '{}'", id));
  }
  return (type->make != nullptr ? type->make(source) : sectionTable(*type, source)).map([&](Table&& table) {
    table.id = type->id;
    table.title = type->title;
    return table.by_event && !source.scope.isWhole() ? inScope(std::move(table), source) : std::move(table);
  });
}

void forEachBlockInScope(const TableSource& source, const std::function<void(const Block&)>& visit) {
  const Capture& capture = *source.capture;
  const CaptureSchedule* const schedule = source.scope.time_ns ? source.needSchedule().get() : nullptr;
  ScopeTest test(source.scope);
  for (std::size_t index = 0; index < capture.blocks.size(); ++index) {
    const Block& block = *capture.blocks[index];
    if (source.scope.holdsFrame(block.frame)) {
      const auto narrowed =
          test.narrow(capture.names, block, schedule != nullptr ? schedule->blocks[index].get() : nullptr,
                      schedule != nullptr ? schedule->origin_ns : 0);
      visit(narrowed ? *narrowed : block);
    }
  }
}

Table withEvents(Table table, const Capture& capture, const std::function<bool(const EventRef&)>& keep) {
  EventRef place;
  return keepRows(std::move(table), [&](EventIndex event) { return capture.seek(event, place) && keep(place); });
}

}  // namespace rollscope
