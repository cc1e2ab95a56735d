#pragma once

namespace rollscope::ui {

// Whether the palette that the desktop gave this program at its start is a dark one.
bool desktopPaletteIsDark();

}  // namespace rollscope::ui
