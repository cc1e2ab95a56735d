#include "core/timeline/event_classes.h"

#include <algorithm>

namespace rollscope {
namespace {

template <typename Classify>
std::vector<std::uint8_t> classifyEach(const Capture& capture, const Classify& classify) {
  std::vector<std::uint8_t> classes;
  classes.reserve(capture.eventCount() - capture.firstEvent());
  for (const auto& block : capture.blocks) {
    for (std::size_t row = 0; row < block->size(); ++row) {
      classes.push_back(classify(*block, row));
    }
  }
  return classes;
}

void classifyByRoll(const Capture& capture, EventClasses& out) {
  out.names = {"no roll", "state changed", "redundant roll"};
  out.of_event = classifyEach(capture, [](const Block& block, std::size_t row) -> std::uint8_t {
    if (!block.has(row, kRolled)) {
      return 0;
    }
    return block.has(row, kRedundant) ? EventClasses::kRedundantRoll : EventClasses::kChangedRoll;
  });
}

// A roll with several causes takes the costliest.
void classifyByCause(const Capture& capture, const Report& report, EventClasses& out) {
  out.names = {"no roll"};
  std::vector<StateMask> ranked;
  for (const Cause& cause : report.causes) {
    if (cause.blamed_rolls > 0 && ranked.size() + 1 < EventClasses::kCauseClasses) {
      ranked.push_back(StateMask{1} << cause.state);
      out.names.emplace_back(apiStates()[cause.state].words);
    }
  }
  out.names.emplace_back("other");
  out.of_event = classifyEach(capture, [&](const Block& block, std::size_t row) -> std::uint8_t {
    if (!block.rolls || !block.has(row, kRolled)) {
      return 0;
    }
    const StateMask blamed = block.rolls->setOf(row).blamedStates();
    return 1 + (std::find_if(ranked.begin(), ranked.end(), [&](StateMask state) { return (state & blamed) != 0; }) -
                ranked.begin());
  });
}

void classifyByGroup(const Capture& capture, const std::vector<GroupCause>& ranked, std::size_t id_count,
                     std::vector<std::uint32_t> rscap::Commands::*column, EventClasses& out) {
  std::vector<std::uint8_t> of_id(id_count + 1);
  for (std::size_t id = 1; id < of_id.size(); ++id) {
    of_id[id] = 1 + id % EventClasses::kGroupClasses;
  }
  out.names = {"none"};
  std::size_t rank = 0;
  for (const GroupCause& group : ranked) {
    if (group.id != 0 && group.id < of_id.size()) {
      of_id[group.id] = 1 + rank % EventClasses::kGroupClasses;
      if (rank++ < EventClasses::kGroupClasses) {
        out.names.push_back(group.name);
      }
    }
  }
  out.of_event = classifyEach(
      capture, [&](const Block& block, std::size_t row) { return valueAt(of_id, valueAt(block.events.*column, row)); });
}

}  // namespace

EventClasses classifyEvents(const Capture& capture, const Report& report, ColorBy by) {
  EventClasses classes{.by = by, .first_event = capture.firstEvent()};
  if (by == ColorBy::kRoll) {
    classifyByRoll(capture, classes);
  } else if (by == ColorBy::kCause) {
    classifyByCause(capture, report, classes);
  } else if (by == ColorBy::kPipeline) {
    classifyByGroup(capture, report.pipelines, capture.names.pipelineCount(), &rscap::Commands::pipeline, classes);
  } else if (by == ColorBy::kLabel) {
    classifyByGroup(capture, report.labels, capture.names.labelCount(), &rscap::Commands::label, classes);
  }
  return classes;
}

}  // namespace rollscope
