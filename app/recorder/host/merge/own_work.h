// Takes the layer's own work out of a submission's packets, so that it never counts as the program's.
#pragma once

#include "capture_format/support/shared_span.h"

namespace rollscope::recorder {

// Leaves out the layer's stamps, barriers, copies and dispatches. The registers that were set for them stay set, since
// the driver relies on that. Empty if the submission is the layer's alone.
SharedWords withoutOwnWork(const SharedWords& packets);

}  // namespace rollscope::recorder
