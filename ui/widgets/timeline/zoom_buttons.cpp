#include "ui/widgets/timeline/zoom_buttons.h"

#include <QToolButton>

#include "ui/theme/icons.h"
#include "ui/widgets/timeline/timeline_view.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

QWidget* makeZoomButtons(TimelineView& view) {
  const auto zoom = [&view](double factor) { return [&view, factor] { view.zoom(factor); }; };
  return makeTightRow({makeIconButton(Glyph::kZoomOut, "Zoom out (S)", zoom(0.5)),
                       makeIconButton(Glyph::kZoomIn, "Zoom in (W)", zoom(2)),
                       makeIconButton(Glyph::kFit, "Show everything (Home)", [&view] { view.axis().showAll(); })});
}

}  // namespace rollscope::ui
