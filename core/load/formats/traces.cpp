#include "capture_format/code_object/code_object.h"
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

Status readCode(const Input& input, const LoadOptions& options, LoadSink& sink) {
  if (code::looksLikeCodeObject(input.bytes)) {
    return readTrace(input, options, sink);
  }
  sink.add(rscap::Note{false, input.name() + " is left out: it is not a code object for an AMD GPU"});
  return {};
}

}  // namespace

extern const Format kRgpFormat{"rgp", ".rgp files", rgp::looksLikeProfile, readTrace, true};
extern const Format kAttFormat{"att", "thread traces", sqtt::looksLikeStream, readTrace, true};
extern const Format kCodeObjectFormat{"", "", code::looksLikeCodeObject, readCode, true};

}  // namespace rollscope
