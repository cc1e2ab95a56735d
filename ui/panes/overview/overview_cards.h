// The parts of the overview. One that has nothing to say is null.
#pragma once

#include "ui/document/document.h"

namespace rollscope::ui {

QWidget* makeVerdictBanner(Document& document);
QWidget* makeFigures(const Document& document);
QWidget* makeAdviceCard(Document& document);
// Those that neither the advice nor the banner has.
QWidget* makeFindingsCard(Document& document);
QWidget* makeWhatIfCard(Document& document);
// What bounds each of a trace's costliest kernels.
QWidget* makeBoundsCard(Document& document);
QWidget* makeCauseRanks(Document& document);
QWidget* makeLabelRanks(Document& document);
QWidget* makePipelineRanks(Document& document);

// The file, the program and the GPU, and what was noted in reading it.
Fact captureFacts(const Capture& capture);
// A table of names and values, whose texts wrap.
QWidget* makePairsCard(const Table& pairs);

}  // namespace rollscope::ui
