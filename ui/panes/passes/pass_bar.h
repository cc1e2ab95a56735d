// The longest frame in scope as one bar, divided among its passes.
#pragma once

#include "ui/document/document.h"

class QWidget;

namespace rollscope::ui {

// A card; null unless the frame has two passes or more.
QWidget* makePassBar(Document& document);

}  // namespace rollscope::ui
