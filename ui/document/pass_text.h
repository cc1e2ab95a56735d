// A render pass in words, for its bar on a timeline.
#pragma once

#include <QImage>
#include <QString>

#include "core/timeline/pass_outline.h"
#include "ui/theme/text.h"

namespace rollscope::ui {

// "Pass 3: GBuffer", or with its targets where it has no label.
QString passTitle(const Capture& capture, const PassOutline& pass);
// The first target of the pass that holds this event, as that pass left it. Null unless it was recorded.
QImage passPicture(const Capture& capture, EventIndex event);

// Its draws and targets, and its picture if the capture has one.
RichText passSummary(const Capture& capture, const PassOutline& pass);

}  // namespace rollscope::ui
