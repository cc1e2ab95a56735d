#include "core/timeline/lane.h"

#include <algorithm>
#include <limits>

namespace rollscope::timeline {

void Lane::Node::absorb(const Node& next) {
  range.end = next.range.end;
  covered += next.covered;
  longest_id = next.longest > longest ? next.longest_id : longest_id;
  longest = std::max(longest, next.longest);
}

Lane::Node Lane::leaf(std::size_t index) const {
  const TimeRange range = ranges_[index];
  return {range, range.length(), range.length(), ids_[index]};
}

void Lane::reserve(std::size_t count) {
  ranges_.reserve(count);
  ids_.reserve(count);
}

void Lane::append(TimeRange range, ItemId id) {
  if (!empty()) {
    range.begin = std::max(range.begin, ranges_.back().end);
  }
  range.end = std::max(range.end, range.begin);
  ranges_.push_back(range);
  ids_.push_back(id);
  pyramid_.grow(size(), [this](std::size_t i) { return leaf(i); });
}

TimeRange Lane::extent() const { return empty() ? TimeRange{} : TimeRange{ranges_.front().begin, ranges_.back().end}; }

std::size_t Lane::firstFrom(Time time) const {
  return std::partition_point(ranges_.begin(), ranges_.end(), [time](TimeRange r) { return r.begin < time; }) -
         ranges_.begin();
}

// An interval of no length touches the instant at which it stands.
std::size_t Lane::firstTouching(Time time) const {
  return std::partition_point(ranges_.begin(), ranges_.end(),
                              [time](TimeRange r) { return r.end <= time && r.begin < time; }) -
         ranges_.begin();
}

std::size_t Lane::firstWithIdFrom(ItemId id) const {
  return std::lower_bound(ids_.begin(), ids_.end(), id) - ids_.begin();
}

std::optional<std::size_t> Lane::nearest(Time time, Time tolerance) const {
  const std::size_t next = firstTouching(time);
  std::optional<std::size_t> best;
  if (next < size() && ranges_[next].begin - time <= tolerance) {
    best = next;
    tolerance = ranges_[next].begin - time - 1;
  }
  if (next > 0 && time - ranges_[next - 1].end <= tolerance) {
    best = next - 1;
  }
  return best;
}

LaneTotal Lane::total(TimeRange range) const {
  const std::size_t first = firstTouching(range.begin);
  const std::size_t last = firstFrom(range.end);
  if (first >= last) {
    return {};
  }
  LaneTotal total{.count = last - first};
  pyramid_.cover(
      first, last, [this](std::size_t i) { return leaf(i); }, [](const Node&) { return true; },
      [&](const Node& node, std::size_t, std::size_t) { total.covered += node.covered; });
  total.covered -= std::max<Time>(0, range.begin - ranges_[first].begin);
  total.covered -= std::max<Time>(0, ranges_[last - 1].end - range.end);
  return total;
}

std::vector<Mark> Lane::marks(const Scale& scale) const {
  const auto pixel = std::max<Time>(1, static_cast<Time>(scale.ticksPerPixel()));
  const auto is_small = [pixel](const Node& node) { return node.range.length() <= pixel; };
  const std::size_t first = firstTouching(scale.range().begin);
  const std::size_t last = std::max(first, firstFrom(scale.range().end));

  std::vector<Mark> marks;
  marks.reserve(std::min<std::size_t>(last - first, scale.width() + 2));
  Node run{};  // the mark that may still grow
  std::size_t run_first = first;
  Time bucket_end = std::numeric_limits<Time>::min();
  const auto end_run = [&](std::size_t end) {
    if (end > run_first) {
      marks.push_back({run.range, run.covered, run_first, end - run_first, run.longest_id});
    }
    run_first = end;
  };
  pyramid_.cover(
      first, last, [this](std::size_t i) { return leaf(i); }, is_small,
      [&](const Node& node, std::size_t index, std::size_t /*count*/) {
        const bool small = is_small(node);
        if (small && node.range.begin < bucket_end) {
          run.absorb(node);
          return;
        }
        end_run(index);
        run = node;
        // Buckets are fixed in time rather than to the view, so that panning does not shimmer.
        const Time late = node.range.begin % pixel;
        bucket_end = small ? node.range.begin - late + (late < 0 ? 0 : pixel) : node.range.begin;
      });
  end_run(last);
  return marks;
}

std::size_t LaneStack::append(TimeRange range, ItemId id) {
  std::size_t earliest = 0;
  std::size_t index = 0;
  for (; index < rows_.size() && !rows_[index].empty() && rows_[index].extent().end > range.begin; ++index) {
    if (rows_[index].extent().end < rows_[earliest].extent().end) {
      earliest = index;
    }
  }
  if (index >= max_rows_) {
    index = earliest;
  }
  row(index).append(range, id);
  return index;
}

Lane& LaneStack::row(std::size_t index) {
  if (index >= rows_.size()) {
    rows_.resize(index + 1);
  }
  return rows_[index];
}

TimeRange LaneStack::extent() const {
  std::optional<TimeRange> all;
  for (const Lane& lane : rows_) {
    if (!lane.empty()) {
      all = joined(all, lane.extent());
    }
  }
  return all.value_or(TimeRange{});
}

LaneTotal LaneStack::total(TimeRange range) const {
  LaneTotal all;
  for (const Lane& lane : rows_) {
    const LaneTotal own = lane.total(range);
    all.count += own.count;
    all.covered += own.covered;
  }
  return all;
}

}  // namespace rollscope::timeline
