#pragma once

#include "capture_format/rscap/annotations.proto.h"

// The plots and checks that a program attaches to a frame.
namespace rollscope::annotations {

// The message keeps its name, which captures hold.
using ResultCheck = Check;

}  // namespace rollscope::annotations
