// A render pass in words, for its bar on a timeline.
#pragma once

#include <QString>

#include "core/timeline/pass_outline.h"
#include "ui/theme/text.h"

namespace rollscope::ui {

// "Pass 3: GBuffer", or with its targets where it has no label.
QString passTitle(const Capture& capture, const PassOutline& pass);
// Its draws and targets, and its picture if the capture has one.
RichText passSummary(const Capture& capture, const PassOutline& pass);

}  // namespace rollscope::ui
