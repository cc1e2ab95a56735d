// What stands beside a timed kernel's code, and the tracks of one of its waves.
#pragma once

#include <memory>
#include <vector>

#include "core/analysis/instructions/annotated.h"
#include "core/timeline/timed_waves.h"
#include "ui/panes/shaders/isa_view.h"
#include "ui/widgets/legend.h"

namespace rollscope::ui {

// The columns read all three at each paint, so they must outlive them.
std::vector<IsaColumn> timingColumns(const isa::Program& program, const isa::AnnotatedCode& code,
                                     const isa::ShownFigures& figures);
std::vector<Legend::Entry> latencyLegend();

Tracks instructionTracks(const std::shared_ptr<const isa::WaveLanes>& lanes,
                         const std::shared_ptr<const isa::AnnotatedCode>& code);

}  // namespace rollscope::ui
