// Each term of the trade is explained once, here, for column help, tooltips and the glossary.
#pragma once

namespace rollscope::terms {

inline constexpr const char* kContext =
    "One copy of the GPU's drawing state. The hardware has a few, so that draws with different state can be in "
    "flight together. A context is busy from its first draw until its last has left the pipeline.";
inline constexpr const char* kRoll =
    "Any write to drawing state between two draws makes the GPU move on to its next context.";
inline constexpr const char* kRedundantRoll =
    "A roll in which every register written kept the value that it had. Skipping those writes removes it.";
inline constexpr const char* kStall =
    "A roll found every context busy, so the command processor waited for the oldest. That costs time only if the "
    "GPU runs out of work meanwhile.";
inline constexpr const char* kBlocker = "The last draw of the context that a stall waited for.";
inline constexpr const char* kTimeLost =
    "How much sooner the work would end with no limit on contexts. A stall behind a busy GPU loses nothing.";
inline constexpr const char* kIdle =
    "No draw or dispatch is at work. Red where a stall is the reason: that is context starvation.";
inline constexpr const char* kBarrier =
    "The command processor waits for earlier work to finish. This is never counted as a context stall.";
inline constexpr const char* kPass =
    "A longest run of draws into the same targets. Without packets, a render pass as the program began and ended it.";
inline constexpr const char* kCost =
    "What it adds to its frame in the light run: its work, and the time for which the GPU was idle before it.";
inline constexpr const char* kBoundBy =
    "What most of its cost goes to: geometry, pixels or shading; or waiting for rolls, barriers or draw calls.";
inline constexpr const char* kLightRun =
    "The model with the least work that each draw could be. Stalls starve the GPU most readily here.";
inline constexpr const char* kHeavyRun =
    "The model with the most work that each draw could be. Long draws hide stalls, so this is the hopeful case.";
inline constexpr const char* kExact = "Read from the command stream that the driver built.";
inline constexpr const char* kMeasured = "Timed or counted by a GPU.";
inline constexpr const char* kModelled =
    "Computed by the stall model, whose constants are assumed unless `rollscope calibrate` has timed this Radeon.";
inline constexpr const char* kShared = "An even share of a span that a GPU timed for several events together.";
inline constexpr const char* kInvolved = "Rolls in which this state was written.";
inline constexpr const char* kRedundant = "Rolls in which this state was written with the value that it already had.";
inline constexpr const char* kWhollyRedundant = "Rolls in which this state was written and nothing at all changed.";
inline constexpr const char* kSoleCause = "Rolls in which this state changed and no other did.";

}  // namespace rollscope::terms
