// Puts an Execution into an extension, and takes it out checked.
#pragma once

#include "capture_format/rscap/hazards.h"
#include "capture_format/rscap/records.h"
#include "capture_format/support/result.h"

namespace rollscope::hazards {

rscap::Extension encodeExecution(const Execution& execution);

// Every index in the result is in range, no range overflows, and columns have their stated lengths.
Result<Execution> decodeExecution(const rscap::Extension& extension);

}  // namespace rollscope::hazards
