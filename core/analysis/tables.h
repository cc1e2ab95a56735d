// The list of tables, and what they are made from.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <typeindex>
#include <vector>

#include "capture_format/support/result.h"
#include "core/analysis/rolls/capture_schedule.h"
#include "core/analysis/scope.h"
#include "core/model/table.h"

namespace rollscope {

// A table keeps alive what it needs of this. `report`, which is for the scope, and `schedule`, which is for the
// whole capture, are worked out on demand if they are null.
struct TableSource {
  std::shared_ptr<const Capture> capture;
  mutable std::shared_ptr<const Report> report;
  mutable std::shared_ptr<const CaptureSchedule> schedule;
  ModelSettings settings;
  Run run = Run::kLight;
  Scope scope;

  // Set where `capture` is one part of a long one, and the same for each part.
  std::shared_ptr<std::map<std::type_index, std::shared_ptr<void>>> carried;
  bool is_last = true;

  // The State that the previous part left, or else a new one made from `arguments`.
  template <typename State>
  std::shared_ptr<State> carry(const auto&... arguments) const {
    std::shared_ptr<void> alone;
    std::shared_ptr<void>& state = carried ? (*carried)[typeid(State)] : alone;
    return std::static_pointer_cast<State>(state ? state : state = std::make_shared<State>(arguments...));
  }
  bool spansFrames() const;  // with the parts before it

  const std::shared_ptr<const Report>& needReport() const;
  const std::shared_ptr<const CaptureSchedule>& needSchedule() const;
};

// An error says why the capture cannot fill the table, and what recording would.
using MakeTable = Result<Table>(const TableSource& source);

// What a table is made from, which is all that an export keeps of a long capture.
enum class MadeFrom : std::uint8_t {
  kAllBlocks,
  kReport,
  kFramesOfFindings,  // and the report
  kEachPart,          // which gives the rows that it completes; the table is an error only if each part's is
};

struct TableType {
  std::string_view id;
  std::string_view title;
  MakeTable* make;  // null for a table that a pass puts among the report's sections
  MadeFrom made_from = MadeFrom::kAllBlocks;
};

std::span<const TableType> tableTypes();
Result<const TableType*> findTableType(std::string_view id);
// With its id and title, and narrowed to the source's scope.
Result<Table> makeTable(std::string_view id, const TableSource& source);
// By event: whether the source's scope holds it.
std::vector<bool> eventsInScope(const TableSource& source);
// The same for one event. A row of an earlier part has passed that part's test.
std::function<bool(EventIndex)> eventTest(const TableSource& source);

// The rows whose event `keep` accepts. The table's rows must lead to events.
Table withEvents(Table table, const Capture& capture, const std::function<bool(const EventRef&)>& keep);

// Calls `visit` with each block of the scope's frames, narrowed to the scope.
void forEachBlockInScope(const TableSource& source, const std::function<void(const Block&)>& visit);

// Every rule, with no capture.
Table ruleList();

// Each is in the file of its name, or in its folder's tables.cpp. Call them through makeTable().
MakeTable eventTable;
MakeTable eventTreeTable;
MakeTable rollTable;
MakeTable waveTable;
MakeTable instructionTable;
MakeTable frameTable;
MakeTable countTable;
MakeTable findingTable;
MakeTable ruleTable;
MakeTable runTable;
MakeTable habitTable;     // its rows are those of Report::habits
MakeTable causeTable;     // of Report::causes
MakeTable labelTable;     // of Report::labels
MakeTable pipelineTable;  // of Report::pipelines
MakeTable registerTable;
MakeTable whatIfTable;
MakeTable raceTable;
MakeTable passTable;
MakeTable targetTable;
MakeTable barrierTable;
MakeTable drawCostTable;
MakeTable pipelineCostTable;
MakeTable shaderTable;  // its rows are those of Report::shaders
MakeTable isaTable;

}  // namespace rollscope
