// Turns what command buffers noted of their passes and barriers into a batch's extensions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "app/recorder/injected/layer/transcript.h"
#include "capture_format/rscap/records.h"

namespace rollscope::layer {

// Follows one execution after another, as their commands join `batch`.
class RenderingLog {
 public:
  explicit RenderingLog(rscap::Batch& batch) : batch_(batch) {}

  void beginExecution() { first_command_ = batch_.commands.size(); }
  // `snapshots` are those of this run of the transcript, or none.
  void add(const Action& action, const Transcript& transcript, std::span<const Snapshot> snapshots);
  void endExecution();

 private:
  std::uint32_t nextCommand() const { return batch_.commands.size() - first_command_; }
  void closePass();
  void addPicture(const Snapshot& snapshot);

  rscap::Batch& batch_;
  rendering::Commands commands_;
  std::uint32_t first_command_ = 0;
  bool in_pass_ = false;
  std::size_t picture_bytes_ = 0;
};

}  // namespace rollscope::layer
