#include "core/analysis/rolls/habits.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "core/analysis/rolls/draw_state.h"

namespace rollscope {
namespace {

// Two pipelines alternate if one gives way to the other this often in a frame.
constexpr std::uint64_t kSwitchesToAlternate = 4;

using CallCounts = std::map<std::string_view, std::uint64_t>;

std::string habitWords(const Habit& habit, bool by_pipeline) {
  const std::string states = habit.states != 0 ? describeStates(habit.states, 4) : "unnamed state";
  const bool several = std::popcount(habit.states) > 1 || (states.ends_with('s') && !states.ends_with("bias"));
  if (!habit.pipelines.empty()) {
    const auto bare = [](const std::string& name) { return name.starts_with("pipeline ") ? name.substr(9) : name; };
    return fmt::format("pipelines {} and {} alternate; {} {}", bare(habit.pipelines[0]), bare(habit.pipelines[1]),
                       habit.redundant ? "each rewrites the same" : "they differ in", states);
  }
  if (by_pipeline) {
    return fmt::format(
        "{} {}", habit.redundant ? "binding a pipeline rewrites the same" : "the next pipeline differs in", states);
  }
  return states + (habit.redundant ? (several ? " are set again, unchanged" : " is set again, unchanged")
                                   : (several ? " change" : " changes"));
}

// Empty where the words for Vulkan serve: its states are then what there is to tell.
std::string translatedWords(const Habit& habit, const Capture& capture, const StateChange& change) {
  const Api api = capture.info.api;
  if (habit.redundant) {
    return dropsIdleCalls(api) ? fmt::format("{} or the driver rewrites the same {}",
                                             capture.info.translator.empty() ? "Mesa" : capture.info.translator,
                                             describeStates(habit.states, 4))
                               : "";
  }
  const std::string calls = habit.api_calls.empty() ? "" : describeApiCalls(api, change);
  if (calls.empty() || habit.pipelines.empty()) {
    return calls.empty() ? "" : "state is changed by " + calls;
  }
  return fmt::format("{} alternate{} between {} and {}", calls, habit.api_calls.size() > 1 ? "" : "s",
                     habit.pipelines[0], habit.pipelines[1]);
}

// Those that were made before more than a quarter of a habit's rolls.
std::vector<std::string> usualCalls(const CallCounts& counts, const Habit& habit) {
  std::vector<std::string> usual;
  for (const auto& [call, rolls] : counts) {
    if (!call.empty() && rolls * 4 > habit.rolls) {
      usual.emplace_back(call);
    }
  }
  return usual;
}

std::optional<std::string> commonestCall(const CallCounts& counts) {
  const auto most =
      std::max_element(counts.begin(), counts.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  return most != counts.end() ? std::optional<std::string>(most->first) : std::nullopt;
}

}  // namespace

void HabitFinder::add(const Capture& capture, const Block& block, std::span<const double> loss) {
  knows_calls_ |= !block.events.calls.empty();
  auto entry = ways_.end();
  for (std::size_t row = 0; row < block.size(); ++row) {
    if (!block.isDraw(row)) {
      continue;
    }
    const PipelineId previous = std::exchange(pipeline_, valueAt(block.events.pipeline, row));
    const bool follows_driver = std::exchange(driver_drew_last_, block.isDriversDraw(row));
    if (!block.has(row, kRolled) || !block.counts(row)) {
      continue;
    }
    Way way{block.rolls->setOf(row).blamedStates(), block.has(row, kRedundant), valueAt(block.events.calls, row)};
    if (previous != pipeline_ && previous != 0 && pipeline_ != 0) {
      std::tie(way.from, way.to) = std::minmax(previous, pipeline_);
    }
    way.follows_driver = follows_driver && isTranslated(capture.info.api);
    const LabelId label = valueAt(block.events.label, row);
    if (entry == ways_.end() || entry->first != way) {
      entry = ways_.try_emplace(way, Tally{.first_event = block.first_event + row, .label = label}).first;
    }
    Tally& tally = entry->second;
    tally.label = tally.label == label ? label : capture.names.commonLabel(tally.label, label);
    tally.frames += std::exchange(tally.last_frame, block.frame) != block.frame || tally.rolls == 0 ? 1 : 0;
    ++tally.rolls;
    tally.lost_cycles += loss[row];
    if (keeps_events_) {
      tally.events.push_back(block.first_event + row);
    }
  }
}

std::vector<std::string> HabitFinder::alternating(const Way& way, const Tally& tally, bool by_pipeline,
                                                  const Names& names) {
  if (by_pipeline && way.from != 0 && tally.rolls >= 2 * kSwitchesToAlternate * tally.frames) {
    return {names.pipelineName(way.from), names.pipelineName(way.to)};
  }
  return {};
}

std::vector<EventIndex> HabitFinder::eventsOf(const Habit& habit, const Names& names) const {
  const auto by_pipeline = [&](const Way& way) {
    return StateCalls(names.text(way.calls)).leavesToPipeline(way.states);
  };
  // Two habits may differ only in whether a pipeline brings the states. Its first draw tells, if that was added.
  const auto first = std::find_if(ways_.begin(), ways_.end(),
                                  [&](const auto& entry) { return entry.second.first_event == habit.first_event; });
  std::vector<EventIndex> events;
  for (const auto& [way, tally] : ways_) {
    if (way.states == habit.states && way.redundant == habit.redundant &&
        alternating(way, tally, by_pipeline(way), names) == habit.pipelines &&
        (first == ways_.end() || by_pipeline(way) == by_pipeline(first->first))) {
      events.insert(events.end(), tally.events.begin(), tally.events.end());
    }
  }
  std::sort(events.begin(), events.end());
  return events;
}

std::string_view HabitFinder::apiCall(const Capture& capture, const Way& way, const StateCalls& calls,
                                      StateId state) const {
  const Api api = capture.info.api;
  if (!isTranslated(api)) {
    return calls.callFor(state);
  }
  return way.follows_driver || (knows_calls_ && calls.callFor(state).empty()) || (way.redundant && dropsIdleCalls(api))
             ? ""
             : apiCallFor(api, state, {way.states, sharePixelShader(capture.names, way.from, way.to)});
}

std::vector<Habit> HabitFinder::habits(const Capture& capture) const {
  const Names& names = capture.names;
  struct Merged {
    Habit habit;
    CallCounts calls;
    CallCounts api_calls;
    LabelId label = 0;
    bool keeps_pixel_shader = true;
  };
  // By states, redundancy, whether a pipeline brings them, and the pair that alternates.
  std::map<std::tuple<StateMask, bool, bool, PipelineId, PipelineId>, Merged> merged;
  for (const auto& [way, tally] : ways_) {
    const StateCalls calls(names.text(way.calls));
    const bool by_pipeline = calls.leavesToPipeline(way.states);
    const std::vector<std::string> pipelines = alternating(way, tally, by_pipeline, names);
    const bool alternate = !pipelines.empty();
    const auto [entry, is_new] =
        merged.try_emplace({way.states, way.redundant, by_pipeline, alternate ? way.from : 0, alternate ? way.to : 0});
    Habit& habit = entry->second.habit;
    if (is_new) {
      habit = {
          .states = way.states, .redundant = way.redundant, .pipelines = pipelines, .first_event = tally.first_event};
      habit.words = habitWords(habit, by_pipeline);
    }
    entry->second.label = is_new ? tally.label : names.commonLabel(entry->second.label, tally.label);
    entry->second.keeps_pixel_shader &= sharePixelShader(names, way.from, way.to);
    habit.rolls += tally.rolls;
    habit.lost_cycles += tally.lost_cycles;
    habit.first_event = std::min(habit.first_event, tally.first_event);
    std::set<std::string_view> made;
    std::set<std::string_view> made_in_api;
    forEachState(way.states, [&, &each = way](StateId state) {
      made.insert(calls.callFor(state));
      made_in_api.insert(apiCall(capture, each, calls, state));
    });
    for (const std::string_view call : made) {
      entry->second.calls[call] += tally.rolls;
    }
    for (const std::string_view call : made_in_api) {
      entry->second.api_calls[call] += tally.rolls;
    }
  }
  std::vector<Habit> found;
  for (auto& [key, entry] : merged) {
    entry.habit.calls = usualCalls(entry.calls, entry.habit);
    entry.habit.api_calls = usualCalls(entry.api_calls, entry.habit);
    entry.habit.label = names.text(names.label(entry.label).name);
    if (std::string words = translatedWords(entry.habit, capture, {entry.habit.states, entry.keeps_pixel_shader});
        !words.empty()) {
      entry.habit.words = std::move(words);
    }
    found.push_back(std::move(entry.habit));
  }
  std::stable_sort(found.begin(), found.end(), [](const Habit& a, const Habit& b) {
    return std::tie(a.lost_cycles, a.rolls) > std::tie(b.lost_cycles, b.rolls);
  });
  return found;
}

void HabitFinder::nameCalls(const Capture& capture, std::span<Cause> causes) const {
  std::vector<CallCounts> counts(apiStates().size());
  std::vector<CallCounts> api_counts(counts.size());
  for (const auto& entry : ways_) {
    const StateCalls calls(capture.names.text(entry.first.calls));
    forEachState(entry.first.states, [&](StateId state) {
      counts[state][calls.callFor(state)] += entry.second.rolls;
      api_counts[state][apiCall(capture, entry.first, calls, state)] += entry.second.rolls;
    });
  }
  for (Cause& cause : causes) {
    cause.call = knows_calls_ ? commonestCall(counts[cause.state]) : std::nullopt;
    // A translator sets some states again whenever it sets others, as DXVK does the viewports with the scissors.
    const bool only_comes_along = dropsIdleCalls(capture.info.api) && cause.redundant * 2 > cause.rolls;
    cause.api_call = only_comes_along ? "" : commonestCall(api_counts[cause.state]).value_or("");
  }
}

std::string_view habitCure(const Habit& habit, Api api) {
  if (!habit.pipelines.empty()) {
    return "draw all that uses one before the other";
  }
  if (!habit.redundant) {
    return "sort draws by state, or merge small ones";
  }
  if (!habit.calls.empty() && habit.calls[0].starts_with("vkCmdBeginRender")) {
    return "merge the passes, which begin again on the same targets";
  }
  return dropsIdleCalls(api)
             ? "they follow from other changes, such as of shaders or vertex layouts, so sort draws by those"
             : "keep a copy of the last value, and skip the call if it would change nothing";
}

}  // namespace rollscope
