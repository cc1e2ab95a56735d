// Zoom out, zoom in and show everything, for a pane's bar.
#pragma once

class QWidget;

namespace rollscope::ui {

class TimelineView;

QWidget* makeZoomButtons(TimelineView& view);

}  // namespace rollscope::ui
