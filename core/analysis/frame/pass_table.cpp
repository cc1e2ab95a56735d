#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "core/analysis/frame/pass_summaries.h"
#include "core/analysis/frame/target_words.h"
#include "core/analysis/frame/vulkan_words.h"
#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/tables.h"
#include "core/model/terms.h"

namespace rollscope {
namespace {

struct PassRow : PassSummary {
  std::string name;
};

// "colour_rectangle:1 resolve:2".
std::string driverWork(const PassSummary& pass) {
  std::string text;
  for (std::size_t index = 0; index < kDrawKinds; ++index) {
    if (const auto kind = static_cast<DrawKind>(index); isDrivers(kind) && pass.kinds[index] > 0) {
      text += fmt::format("{}{}:{}", text.empty() ? "" : " ", drawKindName(kind), pass.kinds[index]);
    }
  }
  return text;
}

// A figure that only packets give.
auto withPackets(auto get) {
  return [get](const PassRow& pass) { return pass.from_packets ? Cell(std::invoke(get, pass)) : Cell(); };
}

struct PassesSoFar {
  explicit PassesSoFar(const ModelSettings& settings) : summarizer(settings, true) {}

  PassSummarizer summarizer;
  std::optional<std::uint32_t> first_frame;
};

}  // namespace

Table tableOfPasses(const Capture& capture, std::vector<PassSummary> passes, bool in_full) {
  using enum Unit;
  using Row = const PassRow&;
  auto rows = std::make_shared<std::vector<PassRow>>();
  for (PassSummary& pass : passes) {
    std::string name = capture.names.labelPath(pass.label.value_or(0));
    rows->push_back({std::move(pass), std::move(name)});
  }
  // People are spared a column that is empty throughout.
  const auto if_any = [&](auto has, const char* title) {
    return std::any_of(rows->begin(), rows->end(), has) ? title : "";
  };
  const auto if_full = [&](const char* title) { return in_full ? title : ""; };
  const auto of_packets = [&](const char* title) { return if_any([](Row p) { return p.from_packets; }, title); };
  const auto is_costed = [](Row p) { return p.rank && p.known_draws > 0; };
  const Clock clock = capture.gpu != nullptr ? Clock{capture.gpu->clockHz()} : Clock();
  const auto time = [clock](auto cycles) { return withPackets([=](Row p) { return Ticks{cycles(p), clock}; }); };
  constexpr auto kSum = Column::Total::kSum;
  constexpr Basis kExact = Basis::kExact, kModelled = Basis::kModelled;

  std::vector<Field<PassRow>> fields{
      {{"pass", "Pass", kNumber, terms::kPass}, &PassRow::number},
      {{"frame", "", kNumber}, &PassRow::frame},
      {{"name", if_any([](Row p) { return !p.name.empty(); }, "Name"), kText, "The label that holds its draws."},
       &PassRow::name},
      {{"targets", of_packets("Targets"), kText, "", kExact}, [](Row p) { return describeTargets(p.targets); }},
      {{"draws", "Draws", kCount, "The driver's own are included.", kExact, kSum}, &PassRow::draws},
      {{"driver_draws", of_packets("Driver's"), kCount, "Draws for clears, copies, resolves and decompressions.",
        kExact, kSum},
       withPackets([](Row p) { return p.driverDraws(); })},
      {{"rolls", of_packets("Rolls"), kCount, terms::kRoll, kExact, kSum}, withPackets(&PassRow::rolls)},
      {{"redundant", of_packets(if_full("Redundant")), kCount, terms::kRedundantRoll, kExact, kSum},
       withPackets(&PassRow::redundant)},
      {{"light_ns", of_packets("Light run"), kDuration, terms::kLightRun, kModelled, kSum},
       time([](Row p) { return p.light.total_cycles; })},
      {{"heavy_ns", of_packets("Heavy run"), kDuration, terms::kHeavyRun, kModelled, kSum},
       time([](Row p) { return p.heavy.total_cycles; })},
      {{"lost_ns", of_packets("Lost"), kDuration, terms::kTimeLost, kModelled, kSum},
       time([](Row p) { return std::max<std::int64_t>(p.light.lost_cycles, 0); })},
      {{"measured_ns", if_any([](Row p) { return p.measured_ns.has_value(); }, "GPU span"), kDuration,
        "From the start of its first draw to the end of its last.", Basis::kMeasured, kSum},
       [](Row p) { return p.measured_ns ? Cell(p.measured_ns->length()) : Cell(); }},
      {{"rank", if_any([](Row p) { return p.rank.has_value(); }, "Rank"), kNumber,
        "In its frame, by measured time or else by modelled cost. Withheld where the work of draws is unknown."},
       &PassRow::rank},
      {{"bound", if_any(is_costed, "Bound by"), kText, terms::kBoundBy, kModelled},
       [is_costed](Row p) { return is_costed(p) ? Cell(limitName(p.cost.limit())) : Cell(); }},
      {{"unsized_draws", if_any([](Row p) { return p.unsized_draws > 0; }, "Unsized"), kCount,
        "Draws whose size lies in memory, as an indirect draw's does.", kExact, kSum},
       &PassRow::unsized_draws},
      {{"first_event", if_full("First"), kNumber, "The number of its first event."}, &PassRow::first_event},
      {{"last_event", "", kNumber}, &PassRow::last_event},
      {{"driver_work", of_packets(if_full("Driver's work")), kText, "The driver's draws, by what they are for.",
        kExact},
       driverWork},
      {{"images", if_any([](Row p) { return !imageNames(p.targets).empty(); }, if_full("Images")), kText,
        "The names that the program gave its targets."},
       [](Row p) { return imageNames(p.targets); }}};
  if (in_full) {
    fields.insert(
        fields.end(),
        {{{"states", of_packets("Rolls mostly for"), kText, "The states most to blame."},
          [api = capture.info.api](Row p) {
            return p.states != 0 ? describeChange(api, {p.states}, 2) : std::string();
          }},
         {{"saved_without_redundant_ns", of_packets("Saved without redundant"), kDuration,
           "By dropping its redundant rolls, in the light run.", kModelled, kSum},
          time([](Row p) { return p.light.total_cycles - p.cycles_if[0]; })},
         {{"rolls_if_sorted", of_packets("Rolls if sorted"), kCount, "With its draws sorted by state.", kModelled,
           kSum},
          withPackets(&PassRow::rolls_if_sorted)},
         {{"saved_if_sorted_ns", of_packets("Saved if sorted"), kDuration, "In the light run.", kModelled, kSum},
          time([](Row p) { return p.light.total_cycles - p.cycles_if[1]; })}});
  }
  Table table = tableOf<PassRow>(rows, *rows, std::move(fields));
  table.event = [rows](std::size_t row) { return (*rows)[row].first_event; };
  return table;
}

Result<Table> passTable(const TableSource& source) {
  const auto so_far = source.carry<PassesSoFar>(source.settings);
  bool has_packets = false;
  forEachBlockInScope(source, [&](const Block& block) {
    so_far->summarizer.add(*source.capture, block);
    has_packets |= block.parts.has_value();
  });
  std::vector<PassSummary>& open = so_far->summarizer.passes;
  if (open.empty() && !has_packets) {
    return fail("it holds no render passes; `rollscope record` gives those of a program that draws");
  }
  // A frame is ranked once it has ended.
  const auto ended = std::partition_point(open.begin(), open.end(), [&](const PassSummary& pass) {
    return source.is_last || pass.frame != open.back().frame;
  });
  std::vector<PassSummary> passes(std::make_move_iterator(open.begin()), std::make_move_iterator(ended));
  open.erase(open.begin(), ended);
  if (!passes.empty() && !so_far->first_frame) {
    so_far->first_frame = passes.front().frame;
  }
  for (auto first = passes.begin(); first != passes.end();) {
    const auto end =
        std::find_if(first, passes.end(), [&](const PassSummary& pass) { return pass.frame != first->frame; });
    rankPasses({first, end});
    first = end;
  }
  const bool spans_frames = !passes.empty() && passes.back().frame != so_far->first_frame;
  Table table = tableOfPasses(*source.capture, std::move(passes), true);
  table.columns[table.columnOf("frame").value_or(0)].title = spans_frames ? "Frame" : "";
  return table;
}

}  // namespace rollscope
