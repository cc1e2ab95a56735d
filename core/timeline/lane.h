// Intervals in rows, summarised so that any zoom is quick to paint.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/scale.h"
#include "core/timeline/pyramid.h"

namespace rollscope::timeline {

// Whatever the maker of a lane needs to find an interval's event again.
using ItemId = std::uint32_t;

// One thing to paint: an interval, or a run of intervals too small to tell apart.
struct Mark {
  TimeRange range;
  Time covered = 0;       // the time within `range` that intervals take up
  std::size_t first = 0;  // index in the lane
  std::size_t count = 0;
  ItemId id = 0;  // of the longest interval
};

struct LaneTotal {
  std::size_t count = 0;  // intervals that touch the range
  Time covered = 0;       // their time inside it
};

// Intervals in time order that do not overlap, at 26 bytes each. The cost of a query follows the
// pixels asked for, not the intervals held.
class Lane {
 public:
  void reserve(std::size_t count);
  // An interval that starts before the last one ends loses the overlap. See LaneStack to keep it.
  void append(TimeRange range, ItemId id);

  std::size_t size() const { return ids_.size(); }
  bool empty() const { return ids_.empty(); }
  TimeRange range(std::size_t index) const { return ranges_[index]; }
  ItemId id(std::size_t index) const { return ids_[index]; }
  TimeRange extent() const;

  // Index of the first interval that starts at or after `time`, or size().
  std::size_t firstFrom(Time time) const;
  // The interval under `time`, or else the nearest within `tolerance`.
  std::optional<std::size_t> nearest(Time time, Time tolerance) const;
  // For lanes whose ids rise: the first interval whose id is at least `id`, or size().
  std::size_t firstWithIdFrom(ItemId id) const;

  LaneTotal total(TimeRange range) const;
  // Every interval that touches the view is in exactly one mark, so none is lost at any zoom. A
  // mark of several intervals spans at most two pixels.
  std::vector<Mark> marks(const Scale& scale) const;

 private:
  struct Node {
    TimeRange range;
    Time covered;
    Time longest;
    ItemId longest_id;
    void absorb(const Node& next);
  };

  Node leaf(std::size_t index) const;
  std::size_t firstTouching(Time time) const;

  std::vector<TimeRange> ranges_;
  std::vector<ItemId> ids_;
  Pyramid<Node> pyramid_;
};

// Packs intervals that may overlap into as few lanes as it can. Append in order of start.
class LaneStack {
 public:
  // Past `max_rows`, an interval joins the row that frees up first and loses the overlap.
  explicit LaneStack(std::size_t max_rows = 32) : max_rows_(max_rows) {}
  explicit LaneStack(std::vector<Lane> rows) : max_rows_(rows.size()), rows_(std::move(rows)) {}
  explicit LaneStack(Lane row) : max_rows_(1) { rows_.push_back(std::move(row)); }

  // Returns the row taken.
  std::size_t append(TimeRange range, ItemId id);
  // For rows with a meaning of their own, such as the depth of a label.
  Lane& row(std::size_t index);

  const std::vector<Lane>& rows() const { return rows_; }
  TimeRange extent() const;
  LaneTotal total(TimeRange range) const;

 private:
  std::size_t max_rows_;
  std::vector<Lane> rows_;
};

}  // namespace rollscope::timeline
