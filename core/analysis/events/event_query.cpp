#include "core/analysis/events/event_query.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "capture_format/support/text.h"
#include "core/base/safe_text.h"

namespace rollscope {
namespace {

using KeyedEvent = std::pair<std::int64_t, EventIndex>;
constexpr std::int64_t kUnknownKey = std::numeric_limits<std::int64_t>::max();

void addToGroup(const EventRef& event, const RowTimes& times, EventGroup& group) {
  ++group.events;
  group.rolls += static_cast<std::uint64_t>(event.block->has(event.row, kRolled));
  if (times.duration_ns) {
    group.duration_ns = group.duration_ns.value_or(0) + *times.duration_ns;
  }
  if (times.stall_ns) {
    group.stall_ns = group.stall_ns.value_or(0) + *times.stall_ns;
  }
}

// Replaces each text's number with its place in the alphabet.
void rankTexts(const EventRows& rows, EventColumn column, std::vector<KeyedEvent>& keyed) {
  std::unordered_map<std::int64_t, std::int64_t> ranks;
  std::multimap<std::string, std::int64_t> texts;
  for (const KeyedEvent& entry : keyed) {
    if (ranks.try_emplace(entry.first, kUnknownKey).second && entry.first != kUnknownKey) {
      texts.emplace(lowerCase(rows.text(column, entry.first)), entry.first);
    }
  }
  std::int64_t rank = 0;
  for (auto text = texts.begin(); text != texts.end(); ++text) {
    rank += static_cast<std::int64_t>(text != texts.begin() && text->first != std::prev(text)->first);
    ranks[text->second] = rank;
  }
  for (KeyedEvent& entry : keyed) {
    entry.first = ranks[entry.first];
  }
}

std::vector<EventIndex> sortedEvents(const EventRows& rows, const EventQuery& query, std::vector<KeyedEvent> keyed) {
  if (EventRows::isText(query.sort_by)) {
    rankTexts(rows, query.sort_by, keyed);
  }
  for (KeyedEvent& entry : keyed) {
    entry.first = query.descending && entry.first != kUnknownKey ? -entry.first : entry.first;
  }
  if (!std::is_sorted(keyed.begin(), keyed.end())) {
    std::sort(keyed.begin(), keyed.end());
  }
  std::vector<EventIndex> events(keyed.size());
  std::transform(keyed.begin(), keyed.end(), events.begin(), [](const KeyedEvent& entry) { return entry.second; });
  return events;
}

}  // namespace

EventList queryEvents(const EventRows& rows, EventQuery query) {
  EventList list;
  std::vector<KeyedEvent> keyed;
  std::unordered_map<std::int64_t, EventGroup> groups;
  const auto& blocks = rows.capture().blocks;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    for (EventRef event{blocks[index].get(), index, 0}; event.row < event.block->size(); ++event.row) {
      if (!query.filter.matches(rows, event)) {
        continue;
      }
      const RowTimes times = rows.times(event);
      list.basis = std::max(list.basis, times.basis);
      if (query.group_by) {
        const std::int64_t value = rows.value(event, *query.group_by).value_or(kUnknownGroup);
        addToGroup(event, times, groups.try_emplace(value, EventGroup{value}).first->second);
        if (query.only_group.value_or(value) != value) {
          continue;
        }
      }
      addToGroup(event, times, list.total);
      keyed.emplace_back(rows.value(event, query.sort_by).value_or(kUnknownKey), event.block->first_event + event.row);
    }
  }
  list.events = sortedEvents(rows, query, std::move(keyed));
  for (const auto& entry : groups) {
    list.groups.push_back(entry.second);
  }
  std::sort(list.groups.begin(), list.groups.end(), [](const EventGroup& a, const EventGroup& b) {
    return std::tie(b.duration_ns, a.value) < std::tie(a.duration_ns, b.value);
  });
  return list;
}

std::string eventsAsCsv(const EventRows& rows, std::span<const EventIndex> events) {
  std::string csv;
  for (int index = 0; index < kEventColumns; ++index) {
    const auto column = static_cast<EventColumn>(index);
    csv.append(columnName(column)).append(EventRows::isTime(column) ? "_ns," : ",");
  }
  csv += "basis\n";
  for (const EventIndex number : events) {
    const EventRef event = rows.capture().locate(number);
    for (int index = 0; index < kEventColumns; ++index) {
      const auto column = static_cast<EventColumn>(index);
      const auto value = rows.value(event, column);
      csv.append(value ? csvCell(rows.text(column, *value)) : "").append(",");
    }
    const std::optional<Basis> basis = rows.times(event).basis;
    csv.append(basis ? basisName(*basis) : "").append("\n");
  }
  return csv;
}

}  // namespace rollscope
