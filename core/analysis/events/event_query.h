#pragma once

#include <span>

#include "core/analysis/events/event_filter.h"

namespace rollscope {

struct EventQuery {
  EventFilter filter;
  EventColumn sort_by = EventColumn::kIndex;
  bool descending = false;
  std::optional<EventColumn> group_by;
  std::optional<std::int64_t> only_group;  // a value of `group_by`; kUnknownGroup for events without one
};

inline constexpr std::int64_t kUnknownGroup = -1;

struct EventGroup {
  std::int64_t value = 0;
  std::uint64_t events = 0;
  std::uint64_t rolls = 0;
  std::optional<double> duration_ns;  // sums over the events for which they are known
  std::optional<double> stall_ns;
};

struct EventList {
  std::vector<EventIndex> events;  // ties keep their order; unknown values come last
  std::vector<EventGroup> groups;  // of all that pass the filter, the longest first
  EventGroup total;                // of `events`
  std::optional<Basis> basis;      // of the durations; modelled if any is
};

EventList queryEvents(const EventRows& rows, EventQuery query);

// Every column, with times in nanoseconds and the basis of each row's.
std::string eventsAsCsv(const EventRows& rows, std::span<const EventIndex> events);

}  // namespace rollscope
