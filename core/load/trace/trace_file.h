#pragma once

#include <span>
#include <string>
#include <vector>

#include "capture_format/rscap/records.h"
#include "capture_format/support/bytes.h"

namespace rollscope::trace {

// A .rgp file, or one shader engine's raw stream.
struct TraceFile {
  std::string name;
  SharedBytes bytes;
};

bool isTraceFile(Bytes bytes);

// "rgp" or "att".
std::string formatOf(const TraceFile& file);

// A sink that decodes such files takes them whole, which spares two copies.
class TraceFileSink : public rscap::RecordSink {
 public:
  virtual void addWhole(std::span<const TraceFile> files) = 0;
};

// Any other sink gets the extensions of trace_file.proto.
void addTraceFiles(std::span<const TraceFile> files, rscap::RecordSink& sink);

bool isTracePiece(const rscap::Extension& extension);

// Removes those extensions and puts their files together again. A file that has lost a piece ends
// before it, with a note.
std::vector<TraceFile> takeTraceFiles(std::vector<rscap::Extension>& extensions, std::vector<rscap::Note>& notes);

}  // namespace rollscope::trace
