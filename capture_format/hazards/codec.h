#pragma once

#include "capture_format/hazards/records.h"
#include "capture_format/native/records.h"
#include "capture_format/support/result.h"

namespace rollscope::hazards {

native::Extension encodeExecution(const Execution& execution);

// Every index in the result is in range, no range overflows, and columns have their stated lengths.
Result<Execution> decodeExecution(const native::Extension& extension);

}  // namespace rollscope::hazards
