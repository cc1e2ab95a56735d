// Where a format's reader puts what it reads: records, and thread traces, which are decoded once all are there.
#pragma once

#include "capture_format/rscap/records.h"
#include "core/load/trace/trace_file.h"

namespace rollscope {

class LoadSink : public rscap::RecordSink {
 public:
  using RecordSink::add;
  virtual void add(trace::TraceFile file) = 0;
};

}  // namespace rollscope
