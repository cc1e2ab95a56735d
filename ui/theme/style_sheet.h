// The style sheet that gives widgets the colours of a theme.
#pragma once

#include <QString>

#include "ui/theme/theme.h"

namespace rollscope::ui {

// Widgets opt into a look with the dynamic properties "role" and "tone".
QString styleSheetFor(const Theme& colors);

}  // namespace rollscope::ui
