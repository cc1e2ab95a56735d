// Groups rolls as their programmer sees them: states that change together are one cause.
#pragma once

#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "core/hardware/api_calls.h"
#include "core/hardware/state_calls.h"
#include "core/model/report.h"

namespace rollscope {

class HabitFinder {
 public:
  explicit HabitFinder(bool keeps_events = false) : keeps_events_(keeps_events) {}

  // `loss` has each row's share of the cycles lost.
  void add(const Capture& capture, const Block& block, std::span<const double> loss);
  // The costliest first.
  std::vector<Habit> habits(const Capture& capture) const;
  // The draws that a habit counts, in order, of the blocks that were added. Only if events are kept.
  std::vector<EventIndex> eventsOf(const Habit& habit, const Names& names) const;
  // Fills in the calls of each.
  void nameCalls(const Capture& capture, std::span<Cause> causes) const;

 private:
  struct Way {
    StateMask states = 0;
    bool redundant = false;
    StringId calls = 0;
    PipelineId from = 0;
    PipelineId to = 0;
    bool follows_driver = false;  // in a translated API: what changed may only undo a draw of the driver's own

    auto operator<=>(const Way&) const = default;  // NOLINT(modernize-use-nullptr): the compiler writes that 0
  };
  struct Tally {
    std::uint64_t rolls = 0;
    std::uint64_t frames = 0;
    std::uint32_t last_frame = 0;
    double lost_cycles = 0;
    EventIndex first_event = 0;
    LabelId label = 0;  // that holds them all
    std::vector<EventIndex> events;
  };

  // The two that alternate in this way, or none.
  static std::vector<std::string> alternating(const Way& way, const Tally& tally, bool by_pipeline, const Names& names);

  // In the program's own API; empty if it made none.
  std::string_view apiCall(const Capture& capture, const Way& way, const StateCalls& calls, StateId state) const;

  bool keeps_events_;
  std::map<Way, Tally> ways_;
  PipelineId pipeline_ = 0;  // of the last draw
  bool driver_drew_last_ = false;
  bool knows_calls_ = false;
};

// What to do about a habit, as a clause.
std::string_view habitCure(const Habit& habit, Api api);

}  // namespace rollscope
