#pragma once

#include <QStringList>

#include "capture_format/support/result.h"

namespace rollscope::ui {

// Whole or not at all, and never over one of `inputs`.
Status saveFile(const QString& path, const QByteArray& contents, const QStringList& inputs = {});

}  // namespace rollscope::ui
