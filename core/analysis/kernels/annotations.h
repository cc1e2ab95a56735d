// The plots and checks that a program attached to its frames. Their text is valid UTF-8.
#pragma once

#include <string>
#include <vector>

#include "capture_format/rscap/annotations.h"
#include "core/model/capture.h"

namespace rollscope::compute {

using annotations::Plot;
using annotations::ResultCheck;

struct Chart {
  std::string name;
  std::vector<Plot> curves;  // of a series that was plotted several times in the frame, the last
};

struct FrameAnnotations {
  std::vector<Chart> charts;
  std::vector<ResultCheck> checks;
};

FrameAnnotations annotationsOf(const Capture& capture, std::uint32_t frame);

// "error 1.9e-03, limit 1.0e-05".
std::string checkFigures(const ResultCheck& check);

// The x from and to which a curve differs visibly from its ends. All of it, if it is flat.
std::pair<double, double> livelyPart(const Plot& plot);

struct PlotPoint {
  double x;
  double y;
};

// A curve's finite points between two x. If there are more than two for each of `columns`, only each
// column's lowest and highest are kept, so no peak is lost.
std::vector<PlotPoint> pointsToDraw(const Plot& plot, double from_x, double to_x, std::size_t columns);

}  // namespace rollscope::compute
