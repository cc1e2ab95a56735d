// Turns finished submissions into the records of a capture.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "app/recorder/injected/layer/rendering/rendering_log.h"
#include "app/recorder/injected/layer/submission.h"
#include "app/recorder/injected/layer/timing/span_timer.h"
#include "capture_format/rscap/table_builder.h"

namespace rollscope::layer {

// Turns submissions into a batch's rows, in execution order.
class BatchBuilder {
 public:
  explicit BatchBuilder(rscap::TableBuilder& tables) : tables_(tables) {}

  // Without `finished` the commands are listed, but none of the GPU's results are read.
  void add(const Submission& submission, bool finished);
  // For a submission outside the wanted frames, whose labels may stay open into them.
  static void skip(const Submission& submission);
  void add(rscap::Extension extension) { batch_.extensions.push_back(std::move(extension)); }

  bool empty() const { return batch_.submits.empty() && batch_.extensions.empty(); }
  std::size_t size() const { return batch_.commands.size() + batch_.ranges.size(); }
  rscap::Batch take(std::uint32_t frame);
  // The SPIR-V and compiled code that are used for the first time, which go before the batch.
  std::vector<rscap::Extension> takeShaders() { return std::exchange(new_shaders_, {}); }

 private:
  // The state of the walk through one primary command buffer and its secondaries.
  struct Walk {
    const Submission& submission;
    const Execution& execution;
    bool finished;
    TimeWindow window;
    SpanTimer timer;
    const GpuClock* clock = nullptr;
    std::optional<rscap::LabelId> label;  // empty after the label stack has changed
    std::optional<std::size_t> open_pass;
  };

  void addExecution(const Submission& submission, const Execution& execution, bool finished);
  void warnOfUnchecked(const hazards::Execution& record);
  void addActions(Walk& walk, const Transcript& transcript, std::size_t results_index);
  void addCommand(Walk& walk, const Action& action, Pipeline* pipeline);
  static void addStamp(Walk& walk, std::uint64_t ticks);
  std::size_t addRange(rscap::RangeKind kind, rscap::StringId name);
  rscap::LabelId currentLabel(Walk& walk);
  rscap::StringId nameOf(Call call);
  rscap::PipelineId idOf(Pipeline* pipeline);
  rscap::QueueId idOf(Queue& queue);
  std::uint32_t rowCount() const { return static_cast<std::uint32_t>(batch_.commands.size()); }

  rscap::TableBuilder& tables_;
  std::array<rscap::StringId, kMostCalls> call_names_{};
  rscap::Batch batch_;
  RenderingLog rendering_{batch_};
  std::unordered_set<std::uint64_t> stored_shaders_;
  std::unordered_set<std::string> warnings_;
  std::vector<rscap::Extension> new_shaders_;
};

}  // namespace rollscope::layer
