#include "core/analysis/kernels/annotations.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rollscope::compute {
namespace {

// More than a window can show.
constexpr std::size_t kMaxCharts = 16;
constexpr std::size_t kMaxCurves = 32;

// The entry that matches, or else a new one; null if that would make more than `most`.
template <typename T, typename Matches>
T* findOrAdd(std::vector<T>& entries, std::size_t most, Matches matches) {
  const auto found = std::find_if(entries.begin(), entries.end(), matches);
  if (found != entries.end()) {
    return &*found;
  }
  return entries.size() < most ? &entries.emplace_back() : nullptr;
}

void addPlot(std::vector<Chart>& charts, const Plot& plot) {
  const double last_x = plot.x_first + plot.x_step * static_cast<double>(plot.values.size());
  if (plot.values.empty() || !std::isfinite(last_x)) {
    return;
  }
  Chart* chart = findOrAdd(charts, kMaxCharts, [&](const Chart& other) { return other.name == plot.chart; });
  if (chart == nullptr) {
    return;
  }
  chart->name = plot.chart;
  if (Plot* curve = findOrAdd(chart->curves, kMaxCurves, [&](const Plot& other) {
        return other.series == plot.series && other.is_reference == plot.is_reference;
      })) {
    *curve = plot;
  }
}

}  // namespace

FrameAnnotations annotationsOf(const Capture& capture, std::uint32_t frame) {
  FrameAnnotations found;
  for (const auto& block : capture.frame(frame)) {
    for (const Plot& plot : block->plots) {
      addPlot(found.charts, plot);
    }
    found.checks.insert(found.checks.end(), block->result_checks.begin(), block->result_checks.end());
  }
  return found;
}

std::string checkFigures(const ResultCheck& check) {
  return fmt::format("error {:.1e}, limit {:.1e}", check.error, check.limit);
}

std::pair<double, double> livelyPart(const Plot& plot) {
  constexpr float kVisibleShare = 0.001F;
  const std::vector<float>& values = plot.values;
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  const float visible = values.empty() ? 0 : (*highest - *lowest) * kVisibleShare;
  const auto flat_run = [&](auto begin, auto end) {
    const auto lively = std::find_if(begin, end, [&](float value) { return !(std::abs(value - *begin) <= visible); });
    return lively == end ? 0.0 : static_cast<double>(std::max<std::ptrdiff_t>(lively - begin - 1, 0));
  };
  const double last = static_cast<double>(values.size()) - 1;
  return {plot.x_first + plot.x_step * flat_run(values.begin(), values.end()),
          plot.x_first + plot.x_step * (last - flat_run(values.rbegin(), values.rend()))};
}

std::vector<PlotPoint> pointsToDraw(const Plot& plot, double from_x, double to_x, std::size_t columns) {
  // One step more on each side lets the line run to the edge.
  const double margin = std::abs(plot.x_step);
  std::vector<PlotPoint> points;
  for (std::size_t index = 0; index < plot.values.size(); ++index) {
    const double x = plot.x_first + plot.x_step * static_cast<double>(index);
    if (x >= from_x - margin && x <= to_x + margin && std::isfinite(plot.values[index])) {
      points.push_back({x, plot.values[index]});
    }
  }
  if (points.size() <= 2 * columns) {
    return points;
  }
  std::vector<PlotPoint> kept;
  for (std::size_t column = 0; column < columns; ++column) {
    const auto [lowest, highest] = std::minmax_element(points.begin() + points.size() * column / columns,
                                                       points.begin() + points.size() * (column + 1) / columns,
                                                       [](PlotPoint a, PlotPoint b) { return a.y < b.y; });
    kept.push_back(*std::min(lowest, highest));
    kept.push_back(*std::max(lowest, highest));
  }
  return kept;
}

}  // namespace rollscope::compute
