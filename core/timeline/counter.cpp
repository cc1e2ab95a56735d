#include "core/timeline/counter.h"

#include <algorithm>

namespace rollscope::timeline {

void Counter::Node::absorb(const Node& next) {
  range.end = next.range.end;
  area += next.area;
  peak = std::max(peak, next.peak);
}

Counter::Node Counter::leaf(std::size_t index) const {
  const TimeRange range{times_[index], times_[index + 1]};
  return {range, static_cast<double>(range.length()) * values_[index], values_[index]};
}

Counter Counter::ofIntervals(std::vector<Time> begins, std::vector<Time> ends) {
  for (std::vector<Time>* times : {&begins, &ends}) {
    if (!std::is_sorted(times->begin(), times->end())) {
      std::sort(times->begin(), times->end());
    }
  }
  Counter counter;
  std::size_t opened = 0;
  for (std::size_t closed = 0; closed < ends.size();) {
    const bool opens = opened < begins.size() && begins[opened] <= ends[closed];
    const Time time = opens ? begins[opened++] : ends[closed++];
    counter.step(time, opened > closed ? static_cast<float>(opened - closed) : 0);
  }
  return counter;
}

void Counter::step(Time time, float value) {
  if (!times_.empty() && time <= times_.back()) {
    values_.back() = value;
    return;
  }
  times_.push_back(time);
  values_.push_back(value);
  pyramid_.grow(size() - 1, [this](std::size_t i) { return leaf(i); });
}

TimeRange Counter::extent() const { return times_.empty() ? TimeRange{} : TimeRange{times_.front(), times_.back()}; }

float Counter::at(Time time) const {
  if (!extent().contains(time)) {
    return 0;
  }
  return values_[std::upper_bound(times_.begin(), times_.end(), time) - times_.begin() - 1];
}

// Nodes never reach outside `range`; the leaves at its two ends may.
template <typename Fits, typename Visit>
void Counter::cover(TimeRange range, const Fits& fits, const Visit& visit) const {
  if (range.overlap(extent()) == 0) {
    return;
  }
  const std::size_t after = std::upper_bound(times_.begin(), times_.end(), range.begin) - times_.begin();
  const std::size_t last = std::lower_bound(times_.begin(), times_.end() - 1, range.end) - times_.begin();
  pyramid_.cover(
      after > 0 ? after - 1 : 0, last, [this](std::size_t i) { return leaf(i); },
      [&](const Node& node) { return fits(node) && node.range.begin >= range.begin && node.range.end <= range.end; },
      [&](const Node& node, std::size_t, std::size_t) { visit(node); });
}

CounterSummary Counter::summarise(TimeRange range) const {
  float peak = 0;
  double area = 0;
  cover(
      range, [](const Node&) { return true; },
      [&](const Node& node) {
        peak = std::max(peak, node.peak);
        area += node.area * static_cast<double>(node.range.overlap(range)) / static_cast<double>(node.range.length());
      });
  return {peak, range.empty() ? 0 : static_cast<float>(area / static_cast<double>(range.length()))};
}

std::vector<CounterSummary> Counter::columns(const Scale& scale) const {
  std::vector<CounterSummary> columns(scale.width());
  const auto pixel = static_cast<Time>(scale.ticksPerPixel());
  const double width = scale.width();
  cover(
      scale.range(), [pixel](const Node& node) { return node.range.length() <= pixel; },
      [&](const Node& node) {
        const double mean = node.area / static_cast<double>(node.range.length());
        const double left = std::max(scale.x(node.range.begin), 0.0);
        const double right = std::min(scale.x(node.range.end), width);
        for (int x = static_cast<int>(left); x < right; ++x) {
          const double share = std::min<double>(right, x + 1) - std::max<double>(left, x);
          columns[x].mean += static_cast<float>(mean * share);
          columns[x].peak = std::max(columns[x].peak, node.peak);
        }
      });
  return columns;
}

}  // namespace rollscope::timeline
