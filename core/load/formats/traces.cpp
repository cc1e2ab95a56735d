#include "capture_format/rgp/profile.h"
#include "capture_format/sqtt/decoder.h"
#include "core/load/format.h"

namespace rollscope {
namespace {

Status readTrace(const Input& input, const LoadOptions& /*options*/, LoadSink& sink) {
  if (input.bytes.empty()) {
    sink.add(rscap::Note{true, input.name() + ": the file is empty"});
  } else {
    sink.add(trace::TraceFile{input.name(), input.bytes});
  }
  return {};
}

}  // namespace

extern const Format kRgpFormat{"rgp", ".rgp files", rgp::looksLikeProfile, readTrace, true};
extern const Format kAttFormat{"att", "thread traces", sqtt::looksLikeStream, readTrace, true};

}  // namespace rollscope
