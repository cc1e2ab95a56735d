// The counts, costs and ranks of a capture's render passes, and their table.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/frame/costs.h"
#include "core/analysis/rolls/scheduler.h"
#include "core/analysis/rolls/state_weights.h"
#include "core/base/scale.h"

namespace rollscope {

struct PassSummary {
  std::uint32_t number = 0;
  std::uint32_t frame = 0;
  EventIndex first_event = 0;
  EventIndex last_event = 0;
  std::optional<LabelId> label;  // the innermost that holds the program's draws
  std::vector<Target> targets;
  std::shared_ptr<const rendering::Picture> picture;  // may be null
  bool from_packets = false;

  std::uint64_t draws = 0;
  std::array<std::uint64_t, kDrawKinds> kinds{};
  std::uint64_t unsized_draws = 0;
  std::uint64_t known_draws = 0;  // isWorkKnown()
  std::uint64_t rolls = 0;
  std::uint64_t redundant = 0;
  RunTotals light;
  RunTotals heavy;
  Cost cost;
  std::optional<timeline::TimeRange> measured_ns;
  std::optional<std::size_t> rank;  // in its frame, from 1

  // Only where remedies are asked for.
  StateMask states = 0;  // those most to blame for its rolls
  std::uint64_t rolls_if_sorted = 0;
  std::array<std::int64_t, 2> cycles_if{};  // the light run's total without redundant rolls, and sorted by state

  std::uint64_t driverDraws() const;
};

// Folds a capture's blocks, which must come in order.
class PassSummarizer {
 public:
  PassSummarizer(const ModelSettings& settings, bool with_remedies)
      : settings_(settings), with_remedies_(with_remedies), meter_(settings) {}

  void add(const Capture& capture, const Block& block);

  std::vector<PassSummary> passes;  // those with an event in scope; may be emptied between frames

 private:
  void count(const Capture& capture, const Block& block, const RenderPass& pass, PassSummary& summary);

  ModelSettings settings_;
  bool with_remedies_;
  CostMeter meter_;
  std::vector<StallModel> models_;  // light, heavy, and one for each remedy
  StateWeights blame_;              // of the last pass
};

// Ranks one frame's passes, by measured time or else by modelled cost. Returns why it cannot, as a clause, or nothing.
std::string rankPasses(std::span<PassSummary> frame);

// `in_full` adds the columns that need remedies, and others that a report has no room for.
Table tableOfPasses(const Capture& capture, std::vector<PassSummary> passes, bool in_full);

}  // namespace rollscope
