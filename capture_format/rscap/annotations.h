// The plots and checks that a program attaches to a frame.
#pragma once

#include "capture_format/rscap/annotations.proto.h"

namespace rollscope::annotations {

// The message keeps its name, which captures hold.
using ResultCheck = Check;

}  // namespace rollscope::annotations
