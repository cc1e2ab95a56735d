#include "capture_format/rscap/records.h"

namespace rollscope::rscap {

bool RecordSink::proceed(double /*fraction_done*/) { return true; }

}  // namespace rollscope::rscap
