// Builds a capture from .rgp files and raw thread traces.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "capture_format/rscap/table_builder.h"
#include "capture_format/support/result.h"
#include "core/hardware/gpu.h"
#include "core/load/trace/traced_run.h"
#include "core/model/capture.h"

namespace rollscope::trace {

// The parts of a Capture that AMD's own files fill.
struct LoadedTrace {
  rscap::Info info;
  const Gpu* gpu = nullptr;  // of the right family, for register names; `info.gpu` is set if it is the very GPU
  std::shared_ptr<const ThreadTrace> trace;
  std::vector<Block> blocks;  // to be numbered from event 0
  std::vector<rscap::Note> notes;
};

struct TraceOptions {
  const Gpu* gpu = nullptr;  // gives the clock of a trace that tells none
  std::optional<std::uint32_t> frame;
  OnProgress on_progress = [](double) { return true; };
};

// Each run among the files becomes a frame, and frames are laid end to end.
Result<LoadedTrace> loadTrace(std::span<const TraceFile> files, const TraceOptions& options,
                              rscap::TableBuilder& tables);

}  // namespace rollscope::trace
