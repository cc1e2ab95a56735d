#pragma once

class QWidget;

namespace rollscope::ui {

class TimelineView;

// Zoom out, zoom in and show everything, for a pane's bar.
QWidget* makeZoomButtons(TimelineView& view);

}  // namespace rollscope::ui
