#include "core/analysis/rolls/state_table.h"

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/rolls/api_values.h"
#include "core/analysis/rolls/draw_state.h"

namespace rollscope {
namespace {

struct StateRow {
  std::string_view state;
  std::string field;
  std::string value;
  std::string before;
  std::optional<std::size_t> parent;
};

}  // namespace

std::optional<EventIndex> drawFrom(const Capture& capture, EventIndex event, int direction) {
  for (EventRef place; capture.seek(event, place); event += direction) {
    if (place.block->rolls && place.block->isDraw(place.row)) {
      return event;
    }
  }
  return std::nullopt;
}

Table stateSummaryTable(const Capture& capture, EventIndex draw) {
  const EventRef place = capture.locate(draw);
  std::vector<ApiValue> values;
  if (capture.gpu != nullptr) {
    values = apiValues(stateInForce(*place.block, place.row, capture.gpu->family), capture.gpu->family);
  }
  std::stable_partition(values.begin(), values.end(), [](const ApiValue& value) { return value.changed; });
  using Row = const ApiValue&;
  // Nothing is known of what came before a command buffer's first draw.
  const bool knows_before =
      std::any_of(values.begin(), values.end(), [](Row value) { return !value.changed || value.before != "unknown"; });
  return tableOf<ApiValue>(
      std::move(values),
      {{{"state", "State", Unit::kText, "Under its name in Vulkan."},
        [](Row value) { return apiStates()[value.state].name; }},
       {{"value", "Value", Unit::kText, "As the registers give it."},
        [](Row value) { return value.now.empty() ? "see its registers" : std::string_view(value.now); }},
       {{"before", knows_before ? "At the previous draw" : "", Unit::kText, "Only where it changed."},
        [](Row value) {
          return !value.changed ? "" : value.before.empty() ? "different" : std::string_view(value.before);
        }},
       {{"group", "Group"}, [](Row value) { return apiStates()[value.state].group; }},
       {{"call", "Set by", Unit::kText, "The call that usually sets it."}, [api = capture.info.api](Row value) {
          const std::string_view call =
              isTranslated(api) ? apiCallFor(api, value.state, {}) : apiStates()[value.state].call;
          return call.empty() ? "the driver" : call;
        }}});
}

Table stateTable(const Capture& capture, EventIndex draw, bool only_changed) {
  const EventRef place = capture.locate(draw);
  std::multimap<StateId, StateRow> by_state;
  for (const RegisterDetail& reg : capture.gpu != nullptr ? stateInForce(*place.block, place.row, capture.gpu->family)
                                                          : std::vector<RegisterDetail>()) {
    for (const FieldValue& field : reg.fields) {
      if (field.changed || !only_changed) {
        by_state.emplace(field.state, StateRow{apiStates()[field.state].name,
                                               reg.name + (field.name.empty() ? "" : "." + field.name), field.after,
                                               field.changed ? field.before : ""});
      }
    }
  }
  const auto rows = std::make_shared<std::vector<StateRow>>();
  std::size_t group = 0;
  for (auto& [state, row] : by_state) {
    if (rows->empty() || (*rows)[group].state != apiStates()[state].group) {
      group = rows->size();
      rows->push_back({apiStates()[state].group});
    }
    row.parent = group;
    rows->push_back(std::move(row));
  }
  Table table = tableOf<StateRow>(
      rows, *rows,
      {{{"state", "State"}, &StateRow::state},
       {{"field", "Register field"}, &StateRow::field},
       {{"value", "Value"}, &StateRow::value},
       {{"before", "At the previous draw", Unit::kText, "Only where it changed."}, &StateRow::before}});
  table.parent = [rows](std::size_t row) { return (*rows)[row].parent; };
  return table;
}

}  // namespace rollscope
