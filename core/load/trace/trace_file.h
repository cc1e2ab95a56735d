// Carries a trace's files inside a capture's records.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "capture_format/rscap/records.h"
#include "capture_format/support/bytes.h"

namespace rollscope::trace {

// A .rgp file, one shader engine's raw stream, or a code object that goes with such streams.
struct TraceFile {
  std::string name;
  SharedBytes bytes;

  bool isCode() const;
};

// Gives the files to `sink` as the extensions of trace_file.proto, numbered from `first_number`.
void addTraceFiles(std::span<const TraceFile> files, std::uint32_t first_number, rscap::RecordSink& sink);

bool isTracePiece(const rscap::Extension& extension);

// Removes those extensions and puts their files together again. A file that has lost a piece ends
// before it, with a note.
std::vector<TraceFile> takeTraceFiles(std::vector<rscap::Extension>& extensions, std::vector<rscap::Note>& notes);

}  // namespace rollscope::trace
