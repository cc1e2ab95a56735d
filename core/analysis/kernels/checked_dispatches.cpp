#include "core/analysis/kernels/checked_dispatches.h"

#include <algorithm>
#include <functional>

#include "core/base/units.h"

namespace rollscope::races {
namespace {

void appendChecked(const LocatedExecution& located, std::vector<CheckedDispatch>& dispatches) {
  for (std::size_t index = 0; index < located.execution->checks.size(); ++index) {
    const DispatchView view = located.dispatch(index);
    dispatches.push_back({view.event, view.pipeline, *view.check, racesOf(view), blindSpotsOf(view)});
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
    const bool is_partial =
        std::any_of(blind_spots.begin(), blind_spots.end(), std::mem_fn(&BlindSpot::hides_from_proof));
    return is_partial ? "Not all buffers were checked" : "No race on storage buffers";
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
