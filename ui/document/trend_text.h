// Words for the figures of frames, and for how an outlying frame differs from the median one.
#pragma once

#include <cstdint>
#include <optional>

#include "core/analysis/compare/diff.h"
#include "core/timeline/frame_trend.h"
#include "ui/document/document.h"

namespace rollscope::ui {

QString figureName(FrameFigure figure);
QString figureText(const Document& document, FrameFigure figure, std::int64_t value);

// Frames are judged whole and among all the others, whatever the scope.
struct Outlier {
  FrameTrend trend;
  FrameSummary frame;
  FrameSummary median;
  std::optional<Diff> diff;  // from the median frame to this one
};

// None if the frame with this number is like the others.
std::optional<Outlier> outlierAt(const Snapshot& snapshot, std::uint32_t number);
// With its `diff`, if both frames can be read. It belongs in a Job.
Outlier explained(const Snapshot& snapshot, Outlier outlier);
RichText outlierText(const Document& document, const Outlier& outlier);

}  // namespace rollscope::ui
