// Groups rolls as their programmer sees them: states that change together are one cause.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "core/hardware/api_calls.h"
#include "core/hardware/state_calls.h"
#include "core/model/report.h"

namespace rollscope {

class HabitFinder {
 public:
  // `loss` has each row's share of the cycles lost.
  void add(const Names& names, const Block& block, std::span<const double> loss);
  // The costliest first.
  std::vector<Habit> habits(const Capture& capture) const;
  // Fills in the calls of each.
  void nameCalls(const Capture& capture, std::span<Cause> causes) const;

 private:
  struct Way {
    StateMask states = 0;
    bool redundant = false;
    StringId calls = 0;
    PipelineId from = 0;
    PipelineId to = 0;

    auto operator<=>(const Way&) const = default;
  };
  struct Tally {
    std::uint64_t rolls = 0;
    std::uint64_t frames = 0;
    std::uint32_t last_frame = 0;
    double lost_cycles = 0;
    EventIndex first_event = 0;
    LabelId label = 0;  // that holds them all
  };

  // In the program's own API; empty if it made none.
  std::string_view apiCall(const Capture& capture, const Way& way, const StateCalls& calls, StateId state) const;

  std::map<Way, Tally> ways_;
  PipelineId pipeline_ = 0;  // of the last draw
  bool knows_calls_ = false;
};

// What to do about a habit, as a clause.
std::string_view habitCure(const Habit& habit, Api api);

}  // namespace rollscope
