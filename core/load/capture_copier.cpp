#include "core/load/capture_copier.h"

#include <fmt/format.h>

#include <algorithm>

namespace rollscope {

CaptureCopier::CaptureCopier(std::string file, const LoadOptions& options, rscap::Writer::Output write)
    : options_(options), writer_(std::move(write), 3), trace_(file, whole_), seen_{.file = std::move(file)} {}

void CaptureCopier::add(rscap::Info info) {
  if (options_.gpu != nullptr && !info.gpu.empty()) {
    info.gpu = options_.gpu->name;
    info.gpu_assumed = false;
  }
  if (info.gpu_assumed) {
    seen_.notes.push_back({false, fmt::format("the stream does not name its GPU, so {} is assumed", info.gpu)});
  }
  writer_.add(std::move(info));
}

void CaptureCopier::add(rscap::Batch batch) {
  if (options_.frame.value_or(batch.frame) == batch.frame &&
      (!options_.copies_frame || options_.copies_frame(batch.frame))) {
    copied_ = true;
    writer_.add(std::move(batch));
  }
}

void CaptureCopier::add(rscap::Extension extension) {
  if (trace::isTracePiece(extension)) {
    holds_trace_ = true;
    ++copied_pieces_;
    trace_.add(extension);
  }
  writer_.add(std::move(extension));
}

void CaptureCopier::add(rscap::Note note) {
  seen_.notes.push_back(note);
  writer_.add(std::move(note));
}

void CaptureCopier::add(trace::TraceFile file) {
  holds_trace_ |= !file.isCode() || !copied_;
  trace_.add(file);
  trace_files_.push_back(std::move(file));
}

Result<Capture> CaptureCopier::finish(const Result<std::string>& format) {
  if (!writer_.status()) {
    return std::move(seen_);
  }
  if (!format) {
    return fail(format.error());
  }
  if (holds_trace_) {
    const auto decoded = trace_.finish(format);
    if (!decoded) {
      return fail(decoded.error());
    }
    const std::vector<std::uint32_t> frames = decoded->frameNumbers();
    if ((options_.frame && frames != std::vector{*options_.frame}) ||
        (options_.copies_frame && !std::all_of(frames.begin(), frames.end(), options_.copies_frame))) {
      return fail("thread traces go into a .rscap file whole; leave out --frame and --frames");
    }
    seen_.notes.insert(seen_.notes.end(), decoded->notes.begin(), decoded->notes.end());
    trace::addTraceFiles(trace_files_, copied_pieces_, writer_);
  } else if (options_.frame && !copied_) {
    return fail(fmt::format("it holds no frame {}", *options_.frame));
  } else if (options_.copies_frame && !copied_) {
    return fail("it holds none of those frames");
  }
  writer_.finish();
  return std::move(seen_);
}

}  // namespace rollscope
