#include "core/analysis/events/event_search.h"

#include <algorithm>
#include <charconv>

namespace rollscope {
namespace {

bool holdsText(std::string_view text, std::string_view wanted) {
  const auto fold = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::search(text.begin(), text.end(), wanted.begin(), wanted.end(),
                     [&](char a, char b) { return fold(a) == fold(b); }) != text.end();
}

std::optional<EventIndex> eventNumber(std::string_view text) {
  text.remove_prefix(text.starts_with('#') ? 1 : 0);
  EventIndex number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// Each name is compared once, however many events bear it.
template <typename NameOf>
std::vector<bool> matchingIds(std::size_t count, std::string_view wanted, const NameOf& name_of) {
  std::vector<bool> matches(count + 1);
  for (std::uint32_t id = 1; id <= count; ++id) {
    matches[id] = holdsText(name_of(id), wanted);
  }
  return matches;
}

StateMask matchingStates(std::string_view wanted) {
  StateMask states = 0;
  for (std::size_t id = 0; id < apiStates().size(); ++id) {
    if (holdsText(apiStates()[id].name, wanted) || holdsText(apiStates()[id].words, wanted)) {
      states |= StateMask{1} << id;
    }
  }
  return states;
}

}  // namespace

std::string eventName(const Capture& capture, const EventRef& event) {
  std::string name(capture.names.text(valueAt(event.block->events.name, event.row)));
  if (name.empty()) {
    name = kindName(event.block->events.kind[event.row]);
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
  }
  return name;
}

std::vector<EventIndex> searchEvents(const Capture& capture, std::string_view text) {
  std::vector<EventIndex> found;
  if (const auto number = eventNumber(text); number && *number < capture.eventCount()) {
    return {*number};
  }
  if (text.empty()) {
    return found;
  }
  const Names& names = capture.names;
  const auto strings = matchingIds(names.stringCount(), text, [&](StringId id) { return names.text(id); });
  const auto labels = matchingIds(names.labelCount(), text, [&](LabelId id) { return names.labelPath(id); });
  const auto pipelines =
      matchingIds(names.pipelineCount(), text, [&](PipelineId id) { return names.pipelineName(id); });
  const auto kinds = matchingIds(3, text, [](std::uint32_t id) { return kindName(static_cast<EventKind>(id - 1)); });
  const StateMask states = matchingStates(text);
  for (const auto& block : capture.blocks) {
    const rscap::Commands& events = block->events;
    for (std::size_t row = 0; row < block->size(); ++row) {
      if (kinds[static_cast<std::size_t>(events.kind[row]) + 1] || valueAt(strings, valueAt(events.name, row)) ||
          valueAt(strings, valueAt(events.calls, row)) || valueAt(labels, valueAt(events.label, row)) ||
          valueAt(pipelines, valueAt(events.pipeline, row)) ||
          (block->rolls && block->has(row, kRolled) && (block->rolls->setOf(row).blamedStates() & states) != 0)) {
        found.push_back(block->first_event + row);
      }
    }
  }
  return found;
}

}  // namespace rollscope
