// Draws a frame for the HTML report.
#pragma once

#include <string>

#include "core/output/export.h"

namespace rollscope {

// An inline SVG figure of one frame, whose size follows its pixels and not its events. Its classes are
// styled by html.cpp. Empty if the frame has no times.
std::string svgTimeline(const Capture& capture, const ExportOptions& options, std::uint32_t frame);

}  // namespace rollscope
