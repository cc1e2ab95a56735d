#include "core/analysis/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/analysis/analyzer.h"

namespace rollscope {
namespace {

constexpr TableType kTableTypes[] = {
    {"events", "Events", eventTable, MadeFrom::kEachPart},
    {"event-tree", "Totals by label", eventTreeTable, MadeFrom::kEachPart},
    {"rolls", "Registers written in each roll", rollTable, MadeFrom::kEachPart},
    {"waves", "Waves", waveTable, MadeFrom::kEachPart},
    {"instructions", "Instruction timing", instructionTable, MadeFrom::kReport},
    {"frames", "Frames", frameTable, MadeFrom::kReport},
    {"counts", "Counts", countTable, MadeFrom::kReport},
    {"findings", "Findings", findingTable, MadeFrom::kReport},
    {"rules", "What was checked", ruleTable, MadeFrom::kReport},
    {"stalls", "Stalls", runTable, MadeFrom::kReport},
    {"habits", "Causes", habitTable, MadeFrom::kReport},
    {"causes", "Causes by state", causeTable, MadeFrom::kReport},
    {"labels", "Causes by label", labelTable, MadeFrom::kReport},
    {"pipelines", "Causes by pipeline", pipelineTable, MadeFrom::kReport},
    {"registers", "Registers changed most often", registerTable, MadeFrom::kReport},
    {"what-if", "What if", whatIfTable, MadeFrom::kReport},
    {"passes", "Passes", passTable, MadeFrom::kEachPart},
    {"targets", "Targets", targetTable, MadeFrom::kEachPart},
    {"barriers", "Barriers", barrierTable, MadeFrom::kEachPart},
    {"shaders", "Shaders", shaderTable, MadeFrom::kReport},
    {"isa", "Shader code", isaTable, MadeFrom::kReport},
    {"pipeline-costs", "Costliest pipelines", pipelineCostTable, MadeFrom::kEachPart},
    {"draw-costs", "Costliest draws", drawCostTable, MadeFrom::kEachPart},
    {"pipeline-times", "Time by pipeline", nullptr, MadeFrom::kReport},
    {"label-times", "Time by label", nullptr, MadeFrom::kReport},
    {"pipeline-waves", "Waves by pipeline", nullptr, MadeFrom::kReport},
    {"checks", "The program's own checks", nullptr, MadeFrom::kReport},
    {"races", "Races and faults", raceTable, MadeFrom::kFramesOfFindings},
    {"unchecked", "Unchecked dispatches", nullptr, MadeFrom::kReport},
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

// By event, counted from `first`.
std::vector<bool> inScopeFrom(const TableSource& source, EventIndex first) {
  const Capture& capture = *source.capture;
  const CaptureSchedule* const schedule = source.scope.time_ns ? source.needSchedule().get() : nullptr;
  const auto test = source.carry<ScopeTest>(source.scope);
  std::vector<bool> held;
  for (std::size_t index = 0; index < capture.blocks.size(); ++index) {
    const std::vector<bool> rows = test->rowsOf(capture.names, *capture.blocks[index],
                                                schedule != nullptr ? schedule->blocks[index].get() : nullptr,
                                                schedule != nullptr ? schedule->origin_ns : 0);
    held.resize(capture.blocks[index]->first_event - first);
    held.insert(held.end(), rows.begin(), rows.end());
  }
  return held;
}

struct FirstFrame {
  std::optional<std::uint32_t> number;
};

}  // namespace

const std::shared_ptr<const Report>& TableSource::needReport() const {
  return report ? report : report = std::make_shared<const Report>(analyze(*capture, settings, scope, run));
}

const std::shared_ptr<const CaptureSchedule>& TableSource::needSchedule() const {
  return schedule
             ? schedule
             : schedule = std::make_shared<const CaptureSchedule>(carry<PartScheduler>(settings, run)->next(*capture));
}

bool TableSource::spansFrames() const {
  if (capture->blocks.empty()) {
    return false;
  }
  const auto first = carry<FirstFrame>();
  first->number = first->number.value_or(capture->blocks.front()->frame);
  return first->number != capture->blocks.back()->frame;
}

std::vector<bool> eventsInScope(const TableSource& source) { return inScopeFrom(source, 0); }

std::function<bool(EventIndex)> eventTest(const TableSource& source) {
  const EventIndex first = source.carried ? source.capture->firstEvent() : 0;
  return [first, held = inScopeFrom(source, first)](EventIndex event) {
    return event < first || valueAt(held, event - first);
  };
}

std::span<const TableType> tableTypes() { return kTableTypes; }

Result<const TableType*> findTableType(std::string_view id) {
  const auto* const type = std::find_if(std::begin(kTableTypes), std::end(kTableTypes),
                                        [&](const TableType& each) { return each.id == id; });
  if (type == std::end(kTableTypes)) {
    return fail(fmt::format("there is no table '{}'", id));
  }
  return type;
}

Result<Table> makeTable(std::string_view id, const TableSource& source) {
  return findTableType(id).and_then([&](const TableType* type) {
    return (type->make != nullptr ? type->make(source) : sectionTable(*type, source)).map([&](Table&& table) {
      table.id = type->id;
      table.title = type->title;
      return table.by_event && !source.scope.isWhole() ? keepRows(std::move(table), eventTest(source))
                                                       : std::move(table);
    });
  });
}

void forEachBlockInScope(const TableSource& source, const std::function<void(const Block&)>& visit) {
  const Capture& capture = *source.capture;
  const CaptureSchedule* const schedule = source.scope.time_ns ? source.needSchedule().get() : nullptr;
  const auto test = source.carry<ScopeTest>(source.scope);
  for (std::size_t index = 0; index < capture.blocks.size(); ++index) {
    const Block& block = *capture.blocks[index];
    if (source.scope.holdsFrame(block.frame)) {
      const auto narrowed =
          test->narrow(capture.names, block, schedule != nullptr ? schedule->blocks[index].get() : nullptr,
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
