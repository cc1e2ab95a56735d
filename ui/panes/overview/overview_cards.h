// The parts of the overview. One that has nothing to say is null.
#pragma once

#include "ui/document/document.h"

namespace rollscope::ui {

QWidget* makeVerdictBanner(Document& document);
QWidget* makeFigures(const Document& document);
QWidget* makeFindingsCard(Document& document);
QWidget* makeWhatIfCard(Document& document);
QWidget* makeGroupsCard(const Document& document);
QWidget* makeCaptureCard(const Document& document);

}  // namespace rollscope::ui
