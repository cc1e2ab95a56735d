// Decodes trace files, and groups their streams into the runs in which they were traced.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "capture_format/rgp/profile.h"
#include "core/load/trace/trace_file.h"
#include "core/model/thread_trace.h"

namespace rollscope::trace {

// Engines that were traced together: one .rgp file, or the .att files of one run. It becomes one frame.
struct TracedRun {
  rgp::Profile profile;         // empty for .att files
  std::vector<Engine> engines;  // never empty
};

// Told the fraction done, always on the calling thread. It cancels by giving false.
using OnProgress = std::function<bool(double fraction_done)>;

// Decodes all streams in parallel. What cannot be read becomes a note, or the error if nothing can. Waves keep their
// steps if there is code beside the files, or in their own.
Result<std::vector<TracedRun>> decodeRuns(std::span<const TraceFile> files, bool has_code,
                                          std::vector<rscap::Note>& notes, const OnProgress& on_progress);

}  // namespace rollscope::trace
