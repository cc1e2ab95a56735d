#include "capture_format/rscap/reader.h"
#include "core/load/format.h"

namespace rollscope {
namespace {

Status readNative(const Input& input, const LoadOptions& options, LoadSink& sink) {
  return rscap::Reader::open(input.bytes, options.frame).map([&](rscap::Reader&& reader) { reader.readAll(sink); });
}

}  // namespace

extern const Format kRscapFormat{"rscap", ".rscap files", rscap::isNative, readNative};

}  // namespace rollscope
