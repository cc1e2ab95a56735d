#include "core/analysis/events/event_tree.h"

#include <gmock/gmock.h>

#include "core/analysis/table_query.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

namespace rollscope::test {
namespace {

TableSource deferredScene(const Scope& scope = {}) {
  TableSource source = sourceOf(loadCapture(sourcePath("tests/fixtures/scenes/deferred-mixed.rscap")).value());
  source.scope = scope;
  return source;
}

double figureOf(const Table& table, std::size_t row, std::string_view key) {
  return table.cell(row, table.columnOf(key).value()).number().value_or(0);
}

TEST(EventTree, ALabelAddsUpAllInsideItAndUnlabelledEventsHaveARow) {
  const std::string csv = csvOf(makeTable("event-tree", deferredScene()).value());
  EXPECT_THAT(csv, testing::StartsWith("label,name,depth,events,draws,rolls,redundant,duration_ns,stall_ns,basis\n"));
  EXPECT_THAT(csv, testing::ContainsRegex("\nGraphics commands / GBuffer,GBuffer,1,[0-9]+,6000,6000,0,"));
  EXPECT_THAT(csv, testing::ContainsRegex("\n,.no label.,0,[0-9]+,3,"));
}

TEST(EventTree, InAnyScopeANodeIsTheSumOfItsChildrenAndTheTopThatOfTheReport) {
  for (const Scope& scope :
       {Scope{}, Scope{.frames = Scope::Frames{6, 7}, .label = "GBuffer"},
        Scope{.time_ns = timeline::TimeRange{100'000, 700'000}}, Scope{.pipeline = "eb7760c7437dc578"}}) {
    const TableSource source = deferredScene(scope);
    const Report& report = *source.needReport();
    const Table events = eventsForTree(source).value();
    for (const char* by : {"label", "pipeline", "context", "submit"}) {
      SCOPED_TRACE(scope.text() + " by " + by);
      const TableView view = queryTable(events, {.group_by = events.columnOf(by).value()});
      const auto sum = [&](std::optional<std::size_t> parent, const char* key) {
        double total = 0;
        for (const std::size_t child : view.childrenOf(parent)) {
          total += figureOf(view.table, child, key);
        }
        return total;
      };
      for (const auto& [row, branch] : view.branches) {
        for (const char* key : {"rolled", "duration_ns", "stall_ns", "cost_ns"}) {
          ASSERT_NEAR(figureOf(view.table, row, key), sum(row, key), 0.01) << key;
        }
      }
      EXPECT_EQ(sum({}, "rows"), events.rows);
      EXPECT_EQ(sum({}, "rolled"), report.counts.rolls.value());
      const Starvation starvation = report.starvation.value();
      EXPECT_NEAR(sum({}, "stall_ns"), (Ticks{starvation.light.stall_cycles, starvation.clock}.fineNs()), 0.01);
    }
  }
}

TEST(EventTree, EachSubmitWithEventsIsAGroup) {
  const TableSource source = sourceOf(loadCapture(sourcePath("resources/samples/wave-tiled.rscap")).value());
  const Table events = eventsForTree(source).value();
  EXPECT_EQ(queryTable(events, {.group_by = events.columnOf("submit")}).top_rows, 10U);
}

}  // namespace
}  // namespace rollscope::test
