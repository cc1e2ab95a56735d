// Tells captures of one name apart, by the folders in which their paths differ.
#pragma once

#include <QString>
#include <vector>

#include "ui/document/document.h"

namespace rollscope::ui {

// "run.rscap", or "run.rscap (before)". `others` may hold `source` itself.
QString titleAmong(const Source& source, const std::vector<Source>& others);
// Among the captures that are open in its window.
QString titleOf(const Document& document);

}  // namespace rollscope::ui
