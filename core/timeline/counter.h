// A value that changes in steps over time, summarised so that any zoom is quick to paint.
#pragma once

#include <cstddef>
#include <vector>

#include "core/base/scale.h"
#include "core/timeline/pyramid.h"

namespace rollscope::timeline {

struct CounterSummary {
  float peak = 0;
  float mean = 0;
};

// A value that is never negative and changes in steps, at 17 bytes a step. It is 0 before the first
// step and from the last one on, so end it with a step to 0.
class Counter {
 public:
  // How many of the intervals are open at each moment. The two lists need not be sorted or paired.
  static Counter ofIntervals(std::vector<Time> begins, std::vector<Time> ends);

  // Times must not fall; a second step at one time replaces the first.
  void step(Time time, float value);

  std::size_t size() const { return times_.size(); }
  TimeRange extent() const;
  float at(Time time) const;
  float peak() const { return summarise(extent()).peak; }
  CounterSummary summarise(TimeRange range) const;
  // One summary a pixel. Detail finer than a pixel may show in the neighbouring one too.
  std::vector<CounterSummary> columns(const Scale& scale) const;

 private:
  struct Node {
    TimeRange range;
    double area;
    float peak;
    void absorb(const Node& next);
  };

  // Leaf i lasts from step i to step i + 1.
  Node leaf(std::size_t index) const;
  template <typename Fits, typename Visit>
  void cover(TimeRange range, const Fits& fits, const Visit& visit) const;

  std::vector<Time> times_;
  std::vector<float> values_;
  Pyramid<Node> pyramid_;
};

}  // namespace rollscope::timeline
