// What ran in a frame and how it came out, for the details panel while nothing is selected.
#pragma once

#include "ui/document/document.h"

namespace rollscope::ui {

// The program's own checks, and the work that took longest by measured time. `index` is into Report::frames.
RichText frameWork(const Document& document, std::size_t index);

}  // namespace rollscope::ui
