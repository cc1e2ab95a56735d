// The stall model of docs/model.md. It tells stalls that starve the GPU from stalls that cost nothing.
#pragma once

#include <cstdint>
#include <vector>

#include "core/model/report.h"

namespace rollscope {

struct ModelSettings {
  std::int64_t retire_latency_cycles = 2000;  // from the end of a draw's work to its end of pipe
  std::int64_t issue_cycles = 50;             // what the command processor spends on a draw
  std::int64_t shader_cost = 8;        // heavy over light: of a counted draw's shading if known, else of its work
  double hurt_share = 0.05;            // a run hurts if it loses this share of its total
  std::int64_t hurt_cycles = 100'000;  // and this many cycles
  std::uint32_t banks = 0;             // 0 for the GPU's own number
  bool takes_calibration = true;       // this machine's, if it has one for the GPU, replaces the first two

  // With that settled.
  ModelSettings forGpu(const Gpu& gpu) const;
  bool hurts(const RunTotals& run) const;
  Verdict verdict(const RunTotals& light, const RunTotals& heavy) const;
  bool operator==(const ModelSettings&) const = default;
};

// Packets do not say how much work a draw is, so the model runs with the least and with the most.
enum class Run : std::uint8_t { kLight, kHeavy };

// What sets the time that some draws take. The first three are the terms of a draw's work.
enum class Limit : std::uint8_t { kGeometry, kPixels, kShading, kRolls, kBarriers, kIssue };
inline constexpr std::size_t kLimits = 6;
std::string_view limitName(Limit limit);

// An event in the order in which the model is to run it.
struct ModelStep {
  std::uint32_t row = 0;
  bool rolls = false;
};

// The block's events as they were submitted.
std::vector<ModelStep> recordedSteps(const Block& block);

// Whether the block came from packets, and so has what the model needs.
inline bool canModel(const Capture& capture, const Block& block) {
  return capture.gpu != nullptr && block.rolls && !block.observed;
}

// Runs a capture's blocks, which must come in order and pass canModel().
class StallModel {
 public:
  StallModel(const Gpu& gpu, const ModelSettings& settings, Run run);

  // Before the first block: the cycles that the frames before it took.
  void startAt(std::int64_t cycles) { pipe_.retired = cycles; }

  // The schedule's rows are the block's, in whatever order `steps` runs them. Its `contexts` lack the
  // one still in use, which is in the next block's, or else is openContext().
  Schedule schedule(const Block& block, std::span<const ModelStep> steps);

  // The same, when only the totals matter.
  RunTotals totals(const Block& block, std::span<const ModelStep> steps);

  // W, and which of its terms is the largest.
  std::int64_t workCycles(const Block& block, std::size_t row) const;
  Limit workLimit(const Block& block, std::size_t row) const;

  std::optional<ContextSpan> openContext() const;
  std::uint32_t usableBanks() const { return static_cast<std::uint32_t>(held_.size()); }

 private:
  // The command processor's time, the end of the GPU's work, and the last retirement.
  struct Pipe {
    std::int64_t now = 0;
    std::int64_t done = 0;
    std::int64_t retired = 0;
  };
  struct Holder {
    ContextSpan span;
    EventIndex last_draw = 0;
  };

  template <bool Detailed>
  RunTotals advance(const Block& block, std::span<const ModelStep> steps, Schedule* out);
  void execute(Pipe& pipe, std::int64_t work) const;
  void startFrame(std::uint32_t frame);

  Gpu gpu_;
  ModelSettings settings_;
  Run run_;
  std::optional<std::uint32_t> frame_;
  Pipe pipe_;
  Pipe unlimited_;  // the same frame with banks enough
  std::vector<Holder> held_;
  std::size_t current_ = 0;
  bool drew_ = false;
};

}  // namespace rollscope
