#include "ui/shell/pane_types.h"

#include "ui/panes/compare/compare_pane.h"
#include "ui/panes/compare/what_if_pane.h"
#include "ui/panes/compute/compute_pane.h"
#include "ui/panes/events/events_pane.h"
#include "ui/panes/events/state_pane.h"
#include "ui/panes/overview/overview_pane.h"
#include "ui/panes/rainbow/rainbow_pane.h"
#include "ui/panes/rolls/rolls_pane.h"
#include "ui/panes/waves/system_pane.h"
#include "ui/panes/waves/waves_pane.h"

namespace rollscope::ui {
namespace {

template <typename Derived>
Pane* create(Document& document) {
  return new Derived(document);
}

bool hasPredictions(const Snapshot& snapshot) { return snapshot.report->sort_by_state.has_value(); }
bool hasEvents(const Snapshot& snapshot) { return snapshot.capture->eventCount() > 0; }
bool hasContexts(const Snapshot& snapshot) { return hasEvents(snapshot) && snapshot.schedule->first() != nullptr; }
bool hasRolls(const Snapshot& snapshot) { return snapshot.report->counts.rolls > 0U; }
bool hasDrawState(const Snapshot& snapshot) { return hasContexts(snapshot) && snapshot.report->counts.draws > 0U; }

}  // namespace

const std::vector<PaneType>& paneTypes() {
  static const std::vector<PaneType> types = {
      {.id = "overview",
       .title = "Overview",
       .help = "The verdict, the findings and the main figures",
       .create = create<OverviewPane>,
       .frame_strip = true},
      {.id = "timeline",
       .title = "Timeline",
       .help = "A lane for each hardware context, with every stall",
       .create = create<RainbowPane>,
       .has_content = hasContexts,
       .shows_events = true,
       .details_panel = true,
       .frame_strip = true},
      {.id = "rolls",
       .title = "Rolls",
       .help = "Which state makes the context roll, and the draws behind it",
       .create = create<RollsPane>,
       .has_content = hasRolls,
       .details_panel = true},
      {.id = "what-if",
       .title = "What if",
       .help = "What dropping redundant writes or sorting draws by state would save",
       .create = create<WhatIfPane>,
       .has_content = hasPredictions},
      {.id = "events",
       .title = "Events",
       .help = "Every event as a table; the most expensive events, barriers and pipelines",
       .create = create<EventsPane>,
       .has_content = hasEvents,
       .details_panel = true},
      {.id = "state",
       .title = "State",
       .help = "The context state in force at the selected draw",
       .create = create<StatePane>,
       .has_content = hasDrawState},
      {.id = "compute",
       .title = "Compute",
       .help = "Submissions and dispatches as a GPU ran them, with the program's own plots",
       .create = create<ComputePane>,
       .has_content = ComputePane::hasContent,
       .shows_events = true,
       .details_panel = true},
      {.id = "waves",
       .title = "Waves",
       .help = "Wavefront occupancy from a Radeon's thread trace, down to single waves",
       .create = create<WavesPane>,
       .has_content = [](const Snapshot& snapshot) { return snapshot.report->counts.waves > 0U; },
       .shows_events = true,
       .details_panel = true,
       .frame_strip = true},
      {.id = "system",
       .title = "System",
       .help = "The GPU, the host and how the capture was recorded",
       .create = create<SystemPane>},
      {.id = "compare",
       .title = "Compare",
       .help = "What changed between two captures, frames or GPUs",
       .create = create<ComparePane>},
  };
  return types;
}

int paneIndex(const QString& id) {
  for (std::size_t index = 0; index < paneTypes().size(); ++index) {
    if (id == paneTypes()[index].id) {
      return static_cast<int>(index);
    }
  }
  return -1;
}

}  // namespace rollscope::ui
