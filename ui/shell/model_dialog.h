// Lets the user change the stall model's assumptions, and the GPU, for one open capture.
#pragma once

#include "ui/document/document.h"

namespace rollscope::ui {

void showModelDialog(Document& document, QWidget* parent);

}  // namespace rollscope::ui
