#include "capture_format/native/records.h"

namespace rollscope::native {

bool RecordSink::proceed(double /*fraction_done*/) { return true; }

}  // namespace rollscope::native
