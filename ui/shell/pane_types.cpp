#include "ui/shell/pane_types.h"

#include <algorithm>

#include "ui/panes/compare/compare_pane.h"
#include "ui/panes/compare/what_if_pane.h"
#include "ui/panes/compute/compute_pane.h"
#include "ui/panes/compute/races_pane.h"
#include "ui/panes/events/events_pane.h"
#include "ui/panes/events/state_pane.h"
#include "ui/panes/instructions/instructions_pane.h"
#include "ui/panes/overview/overview_pane.h"
#include "ui/panes/overview/system_pane.h"
#include "ui/panes/overview/tables_pane.h"
#include "ui/panes/passes/passes_pane.h"
#include "ui/panes/rainbow/rainbow_pane.h"
#include "ui/panes/rolls/rolls_pane.h"
#include "ui/panes/shaders/shaders_pane.h"
#include "ui/panes/waves/waves_pane.h"

namespace rollscope::ui {
namespace {

template <typename Derived>
Pane* create(Document& document) {
  return new Derived(document);
}

constexpr Need kEvents{[](const Snapshot& snapshot) { return snapshot.capture->eventCount() > 0; },
                       "This capture holds no draws, dispatches or barriers",
                       "Record frames in which the program submits work."};
constexpr Need kContexts{[](const Snapshot& snapshot) { return snapshot.schedule->first() != nullptr; },
                         "Context state is unknown",
                         "It comes from a command stream or a graphics trace. To get one on any machine, choose File, "
                         "Record a program, with a virtual Radeon as the GPU."};
constexpr Need kDraws{[](const Snapshot& snapshot) { return snapshot.report->counts.draws > 0U; }, "No draws",
                      "Context state matters only to draws. Record frames in which the program draws."};
constexpr Need kRolls{[](const Snapshot& snapshot) { return snapshot.report->counts.rolls > 0U; }, "No context rolls",
                      "No state was written between any two draws. Record frames that change state."};
constexpr Need kPackets{
    [](const Snapshot& snapshot) { return snapshot.report->sort_by_state && snapshot.report->starvation; },
    "No packets to predict from",
    "A prediction reruns the stall model on a command stream. Choose File, Record a program, with a virtual Radeon "
    "as the GPU."};
constexpr Need kPasses{[](const Snapshot& snapshot) { return !snapshot.report->longest_frame.parts.empty(); },
                       "No render passes",
                       "They come from a program that draws. Choose File, Record a program; with a virtual Radeon as "
                       "the GPU, they have their targets and barriers."};
constexpr Need kSubmissions{[](const Snapshot& snapshot) {
                              return snapshot.capture->info.timing != rscap::Timing::kNone &&
                                     snapshot.report->counts.submits > 0U && !snapshot.report->frames.empty();
                            },
                            "No submissions were timed",
                            "Their times come from any real Vulkan GPU. Record without a virtual Radeon:\n"
                            "rollscope record -o run.rscap -- PROGRAM"};
bool hasMeasuredDraws(const Snapshot& snapshot) {
  return kSubmissions.met(snapshot) && snapshot.whole_report->counts.draws > 0U;
}
constexpr Need kDrawLanes{
    [](const Snapshot& snapshot) { return kContexts.met(snapshot) || hasMeasuredDraws(snapshot); },
    "No draws with times",
    "Record a program that draws: a virtual Radeon gives modelled times, and any other GPU measured ones."};
// Draws alone are the timeline's, unless it shows the model's times or the program has plots to go with them.
constexpr Need kComputeWork{
    [](const Snapshot& snapshot) {
      const Blocks& blocks = snapshot.capture->blocks;
      return !hasMeasuredDraws(snapshot) || kContexts.met(snapshot) || snapshot.whole_report->counts.dispatches > 0U ||
             std::any_of(blocks.begin(), blocks.end(), [](const auto& block) { return !block->plots.empty(); });
    },
    "No dispatches", "The draws are on the Timeline. Record frames in which the program dispatches compute work."};
constexpr Need kShaders{
    [](const Snapshot& snapshot) { return !snapshot.report->shaders.empty(); }, "No shaders are known",
    "Their registers come from a command stream. Record on a virtual Radeon, with --isa for their code."};
constexpr Need kRaces{
    [](const Snapshot& snapshot) { return races::hasRaceRows(*snapshot.report); }, "No races or faults to list",
    "They are looked for only in a recording with:\nrollscope record --check -o run.rscap -- PROGRAM"};
constexpr Need kTrace{[](const Snapshot& snapshot) { return snapshot.capture->trace != nullptr; }, "No thread trace",
                      "Waves come from a Radeon's own thread trace. Open a .rgp file from RGP or from Mesa "
                      "(MESA_VK_TRACE=rgp), or .att files from ROCm."};
constexpr Need kWaves{[](const Snapshot& snapshot) { return snapshot.report->counts.waves > 0U; },
                      "No shader ran on the traced engines",
                      "A small dispatch runs on one engine only: open all of a run's .att files together."};
constexpr Need kInstructions{
    [](const Snapshot& snapshot) {
      const auto& timing = snapshot.report->instruction_timing;
      return timing && (!timing->kernels.empty() || timing->unsound + timing->cut_off + timing->without_code > 0);
    },
    "No instruction timing",
    "No wave has instruction tokens. Only one SIMD of each engine gives them, so trace enough work to reach it, with "
    "instruction tracing on: rocprofv3 --att, or RADV_THREAD_TRACE_INSTRUCTION_TIMING=true."};

}  // namespace

const Need* PaneType::lackIn(const Snapshot& snapshot) const {
  const auto found = std::find_if(needs.begin(), needs.end(), [&](const Need* need) { return !need->met(snapshot); });
  return found == needs.end() ? nullptr : *found;
}

const std::vector<PaneType>& paneTypes() {
  static const std::vector<PaneType> types = {
      {.id = "overview",
       .group = "Summary",
       .title = "Overview",
       .help = "The frame by pass, what is worth doing, the verdict and the main figures",
       .create = create<OverviewPane>,
       .frame_strip = true},
      {.id = "timeline",
       .group = "Contexts",
       .title = "Timeline",
       .help = "Every draw in time: by hardware context with its stalls, or as any GPU measured it",
       .create = create<RainbowPane>,
       .needs = {&kDrawLanes, &kEvents},
       .shows_events = true,
       .details_panel = true,
       .frame_strip = true},
      {.id = "rolls",
       .group = "Contexts",
       .title = "Rolls",
       .help = "Which state makes the context roll, and the draws behind it",
       .create = create<RollsPane>,
       .needs = {&kContexts, &kRolls},
       .details_panel = true},
      {.id = "what-if",
       .group = "Contexts",
       .title = "What if",
       .help = "What dropping redundant writes or sorting draws by state would save",
       .create = create<WhatIfPane>,
       .needs = {&kContexts, &kPackets}},
      {.id = "passes",
       .group = "Work",
       .title = "Passes",
       .help = "Where the frame goes: passes, their targets and barriers, and what bounds each",
       .create = create<PassesPane>,
       .needs = {&kPasses}},
      {.id = "events",
       .group = "Work",
       .title = "Events",
       .help = "The events as a tree with totals; the most expensive events, and barriers",
       .create = create<EventsPane>,
       .needs = {&kEvents},
       .details_panel = true,
       .docks_timeline = true},
      {.id = "state",
       .group = "Work",
       .title = "State",
       .help = "The context state in force at the selected draw",
       .create = create<StatePane>,
       .needs = {&kContexts, &kDraws}},
      {.id = "shaders",
       .group = "Work",
       .title = "Shaders",
       .help = "Each shader's registers and occupancy, and its code",
       .create = create<ShadersPane>,
       .needs = {&kShaders}},
      {.id = "compute",
       .group = "Work",
       .title = "Compute",
       .help = "Submissions and dispatches as a GPU ran them, with the program's own plots",
       .create = create<ComputePane>,
       .needs = {&kSubmissions, &kComputeWork},
       .shows_events = true,
       .details_panel = true,
       .frame_strip = true},
      {.id = "races",
       .group = "Work",
       .title = "Races",
       .help = "Each race and bad access in a compute shader, at its source lines",
       .create = create<RacesPane>,
       .needs = {&kRaces}},
      {.id = "waves",
       .group = "Work",
       .title = "Waves",
       .help = "Wavefront occupancy from a Radeon's thread trace, down to single waves",
       .create = create<WavesPane>,
       .needs = {&kTrace, &kWaves},
       .shows_events = true,
       .details_panel = true,
       .frame_strip = true},
      {.id = "instructions",
       .group = "Work",
       .title = "Instructions",
       .help = "What each instruction of a traced shader cost, and what bounds it",
       .create = create<InstructionsPane>,
       .needs = {&kTrace, &kInstructions}},
      {.id = "system",
       .group = "Capture",
       .title = "System",
       .help = "The GPU, the host and how the capture was recorded",
       .create = create<SystemPane>},
      {.id = "compare",
       .group = "Capture",
       .title = "Compare",
       .help = "What changed between two captures, frames or GPUs",
       .create = create<ComparePane>},
      {.id = "tables",
       .group = "Capture",
       .title = "Tables",
       .help = "Frames, findings, rules and every other table of the capture",
       .create = create<TablesPane>,
       .details_panel = true},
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
