#include "core/output/svg_timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <limits>
#include <map>

#include "core/base/safe_text.h"
#include "core/output/slices.h"

namespace rollscope {
namespace {

constexpr int kPlotWidth = 960;
constexpr int kNameWidth = 110;
constexpr int kLaneHeight = 20;
constexpr int kRulerHeight = 22;

using LaneKey = std::pair<Slice::Track, std::uint32_t>;

bool isDrawn(const Slice& slice) {
  return slice.track != Slice::Track::kBankHeld && slice.track != Slice::Track::kFrames &&
         slice.track != Slice::Track::kLabels;
}

std::string laneSvg(const Capture& capture, LaneKey key, const std::bitset<kPlotWidth>& covered, int top) {
  const bool is_context = key.first == Slice::Track::kContext;
  const std::string style = is_context ? fmt::format("c{}", key.second % kContextBanks)
                                       : (key.first == Slice::Track::kStalls ? "stall" : "c0");
  std::string svg = fmt::format(
      R"(<text x="0" y="{}">{}</text><rect class="lane" x="{}" y="{}" width="{}" height="{}"/><path class="{}" d=")",
      top + 13, escapeHtml(trackName(capture, key.first, key.second)), kNameWidth, top, kPlotWidth, kLaneHeight - 3,
      style);
  for (int x = 0; x < kPlotWidth; ++x) {
    const int first = x;
    while (x < kPlotWidth && covered[x]) {
      ++x;
    }
    if (x > first) {
      svg += fmt::format("M{} {}h{}v{}h-{}z", kNameWidth + first, top, x - first, kLaneHeight - 3, x - first);
    }
  }
  return svg + "\"/>\n";
}

}  // namespace

std::string svgTimeline(const Capture& whole, const ExportOptions& options, std::uint32_t frame) {
  Capture capture = whole;
  std::erase_if(capture.blocks, [&](const auto& block) { return block->frame != frame; });
  std::int64_t start_ns = std::numeric_limits<std::int64_t>::max();
  std::int64_t end_ns = 0;
  Basis basis = Basis::kMeasured;
  Slicer(options, [&](const Slice& slice) {
    start_ns = isDrawn(slice) ? std::min(start_ns, slice.start_ns) : start_ns;
    end_ns = isDrawn(slice) ? std::max(end_ns, slice.end_ns) : end_ns;
    basis = slice.track == Slice::Track::kFrames ? slice.basis : basis;
  }).add(capture);
  if (end_ns <= start_ns) {
    return {};
  }
  const auto pixel = [&](std::int64_t ns) {
    return std::min(
        static_cast<int>(static_cast<double>(ns - start_ns) * kPlotWidth / static_cast<double>(end_ns - start_ns)),
        kPlotWidth - 1);
  };
  std::map<LaneKey, std::bitset<kPlotWidth>> lanes;
  Slicer(options, [&](const Slice& slice) {
    if (isDrawn(slice)) {
      auto& covered = lanes[{slice.track, slice.number}];
      for (int x = pixel(slice.start_ns); x < std::max(pixel(slice.end_ns), pixel(slice.start_ns) + 1); ++x) {
        covered.set(x);
      }
    }
  }).add(capture);

  const std::string run = basis == Basis::kModelled ? (options.run == Run::kLight ? ", light run" : ", heavy run") : "";
  std::string svg = fmt::format(
      R"(<section><h2>Frame {} <small>{}{}</small></h2><svg role="img" aria-label="Timeline" viewBox="0 0 {} {}">)",
      frame, basisName(basis), run, kNameWidth + kPlotWidth,
      kRulerHeight + static_cast<int>(lanes.size()) * kLaneHeight);
  svg +=
      R"svg(<pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">)svg"
      R"(<rect width="5" height="5" fill="#e8878a"/><rect width="2" height="5" fill="#b3202a"/></pattern>)";
  constexpr int kTicks = 4;
  for (int tick = 0; tick <= kTicks; ++tick) {
    svg += fmt::format(R"(<text x="{}" y="12" text-anchor="{}">{}</text>)", kNameWidth + kPlotWidth * tick / kTicks,
                       tick == 0 ? "start" : (tick == kTicks ? "end" : "middle"),
                       formatNs((end_ns - start_ns) / kTicks * tick));
  }
  int top = kRulerHeight;
  for (const auto& [key, covered] : lanes) {
    svg += laneSvg(capture, key, covered, top);
    top += kLaneHeight;
  }
  return svg + "</svg></section>\n";
}

}  // namespace rollscope
