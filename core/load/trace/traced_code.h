// Gathers the code that a trace's waves ran, from its .rgp files and from code objects beside it.
#pragma once

#include <cstdint>
#include <vector>

#include "core/load/trace/traced_run.h"

namespace rollscope::trace {

// Takes the code objects out of `files`. One that cannot be read becomes a note.
std::vector<LoadedCode> takeCodeFiles(std::vector<TraceFile>& files, std::vector<rscap::Note>& notes);

// Adds the run's own code, and the addresses at which it loaded those files. Its engines must still have their tokens.
void addRunsCode(const TracedRun& traced, std::uint32_t frame, std::vector<LoadedCode>& code);

// A wave that lost a whole turn of a loop would still fit its code, so each that a loss may touch is marked broken.
void markLosses(sqtt::EngineTrace& stream);

}  // namespace rollscope::trace
