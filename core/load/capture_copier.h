// Writes any format's records as a .rscap file, without decoding their packets.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "capture_format/rscap/writer.h"
#include "core/load/capture_builder.h"

namespace rollscope {

class CaptureCopier : public LoadSink {
 public:
  CaptureCopier(std::string file, const LoadOptions& options, rscap::Writer::Output write);

  void add(rscap::Info info) override;
  void add(rscap::Tables tables) override { writer_.add(std::move(tables)); }
  void add(rscap::Batch batch) override;
  void add(rscap::Extension extension) override;
  void add(rscap::Note note) override;
  void add(trace::TraceFile file) override;
  bool proceed(double fraction_done) override { return writer_.proceed(fraction_done); }

  // A capture that holds only the notes. A failed write is the caller's to report, since it names another file.
  Result<Capture> finish(const Result<std::string>& format);

 private:
  const LoadOptions& options_;
  const LoadOptions whole_{};
  rscap::Writer writer_;
  CaptureBuilder trace_;  // a thread trace is copied unread, so only decoding it shows what is wrong with it
  std::vector<trace::TraceFile> trace_files_;
  Capture seen_;
  std::uint32_t copied_pieces_ = 0;  // of trace files that the input already holds, which are numbered below this
  bool copied_ = false;
  bool holds_trace_ = false;
};

}  // namespace rollscope
