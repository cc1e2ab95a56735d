#include "core/timeline/wave_layout.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/timeline/wave_gaps.h"

namespace rollscope::trace {
namespace {

constexpr std::size_t kMaxEventRows = 8;

EventKind kindOfEvent(const Capture& capture, EventIndex event) {
  const EventRef where = capture.locate(event);
  return where.block->events.kind[where.row];
}

WaveLayout::Overall layOutOverall(const Capture& capture, bool fold_gaps, const std::vector<bool>* counted) {
  WaveLayout::Overall overall{
      .index = std::make_shared<const WaveIndex>(capture.trace, mapWork(capture, fold_gaps),
                                                 counted != nullptr ? std::optional(*counted) : std::nullopt),
      .barriers = timeline::LaneStack(2)};
  overall.by_unit = std::make_shared<const Occupancy>(overall.index, Grouping::kUnit);
  const auto& events = capture.trace->events;
  std::vector<timeline::ItemId> order(std::min<std::size_t>(events.size(), capture.eventCount()));
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](timeline::ItemId a, timeline::ItemId b) { return events[a].work.begin < events[b].work.begin; });
  for (const timeline::ItemId event : order) {
    timeline::LaneStack& lanes =
        kindOfEvent(capture, event) == EventKind::kBarrier
            ? overall.barriers
            : overall.work_by_queue.try_emplace(events[event].queue, kMaxEventRows).first->second;
    lanes.append(overall.index->map().placeOf(events[event].work), event);
  }
  return overall;
}

// Painting asks for a colour at each pixel of each slot, and the waves themselves are too large for the cache.
std::vector<std::uint8_t> groupsById(const WaveIndex& index, Grouping grouping) {
  std::vector<std::uint8_t> groups;
  groups.reserve(index.trace().waveCount());
  for (std::size_t engine = 0; engine < index.trace().engines.size(); ++engine) {
    for (const sqtt::Wave& wave : index.trace().engines[engine].stream.waves) {
      groups.push_back(index.groupOf(grouping, engine, wave));
    }
  }
  return groups;
}

// The unit whose instructions were traced has the most to tell, and after it the busiest.
std::size_t mostTellingUnit(const std::vector<Unit>& units) {
  const auto rank = [](const Unit& unit) { return std::pair(unit.has_instructions, unit.waves); };
  return std::max_element(units.begin(), units.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); }) -
         units.begin();
}

}  // namespace

WaveLayout WaveLayout::completed() const {
  WaveLayout whole = *this;
  if (!overall) {
    whole.overall = std::make_shared<const Overall>(layOutOverall(*capture, fold_gaps, counted.get()));
  }
  const auto& index = whole.overall->index;
  if (!occupancy) {
    whole.occupancy = std::make_shared<const Occupancy>(index, grouping);
    whole.groups = std::make_shared<const std::vector<std::uint8_t>>(groupsById(*index, grouping));
  }
  if (!lanes) {
    const std::size_t shown = unit.value_or(mostTellingUnit(index->units()));
    whole.unit = shown;
    whole.lanes = std::make_shared<const WaveIndex::SimdLanes>(index->lanesOf(shown));
  }
  return whole;
}

}  // namespace rollscope::trace
