#include "core/analysis/kernels/checked_dispatches.h"

#include <algorithm>

#include "core/analysis/kernels/kernel_faults.h"
#include "core/base/units.h"

namespace rollscope::races {
namespace {

void appendChecked(const LocatedExecution& located, std::vector<CheckedDispatch>& dispatches) {
  for (std::size_t index = 0; index < located.execution->checks.size(); ++index) {
    const DispatchView view = located.dispatch(index);
    const std::vector<BufferRaces> races = racesOf(view);
    dispatches.push_back({view.event, view.pipeline, *view.check, races, blindSpotsOf(view, races), view.shader()});
    dispatches.back().check.regions.clear();
  }
}

}  // namespace

bool CheckedDispatch::isTimed(std::size_t group) const {
  return group < check.group_end_ns.size() && check.group_end_ns[group] != 0 &&
         check.group_start_ns[group] <= check.group_end_ns[group];
}

bool CheckedDispatch::hasProvedRace() const {
  return std::any_of(races.begin(), races.end(), [](const BufferRaces& buffer) { return !buffer.may_be_handed_over; });
}

std::string CheckedDispatch::verdict() const {
  if (races.empty()) {
    if (!check.unchecked_reason.empty()) {
      return "Not checked";
    }
    if (!check.faults.empty()) {
      return std::string(ruleOf(check.faults.front().kind).title);
    }
    if (check.checks != 0 && (check.checks & hazards::kCheckRaces) == 0) {
      return "Not checked for races";
    }
    const auto hides_races = [](const BlindSpot& spot) {
      return spot.hides_buffers && (spot.hides_from & hazards::kCheckRaces) != 0;
    };
    if (std::any_of(blind_spots.begin(), blind_spots.end(), hides_races)) {
      return "Not all buffers were checked";
    }
    return check.checks != 0 ? "No race" : "No race on storage buffers";
  }
  if (!hasProvedRace()) {
    return "Possible race";
  }
  const auto [between, within] = provedWords(races);
  return between != 0 ? "Race between workgroups on " + countOf(between, "word")
                      : "Race within workgroups on " + countOf(within, "word");
}

std::vector<CheckedDispatch> checkedDispatchesOf(const Capture& capture, std::uint32_t frame) {
  std::vector<CheckedDispatch> dispatches;
  for (const auto& block : capture.frame(frame)) {
    for (const ExecutionRecord& record : block->executions) {
      if (const auto located = locateExecution(*block, record)) {
        appendChecked(*located, dispatches);
      }
    }
  }
  std::sort(dispatches.begin(), dispatches.end(), [](const auto& a, const auto& b) { return a.event < b.event; });
  return dispatches;
}

}  // namespace rollscope::races
