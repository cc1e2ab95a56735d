#pragma once

#include <QStringList>

#include "capture_format/support/result.h"

class QWidget;

namespace rollscope::ui {

// Writes a PNG of `widget`, whole or not at all, and never over one of `inputs`.
Status writePicture(QWidget& widget, const QString& path, const QStringList& inputs);

}  // namespace rollscope::ui
