#include "core/analysis/table_query.h"

#include <gmock/gmock.h>

#include "capture_format/support/text.h"
#include "tests/support/captures.h"
#include "tests/support/tables.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Table eventsOf(const std::string& listing) { return makeTable("events", sourceOf(loadContents(listing))).value(); }

// Eight contexts, so that the last draw stalls for 1.07 µs; then a barrier and a dispatch.
Table stallingEvents() {
  return eventsOf(repeated("SET_CONTEXT_REG CB_TARGET_MASK=1; DRAW_INDEX_2 cycles=100\n", 7) +
                  "SET_CONTEXT_REG PA_SU_LINE_CNTL=2; DRAW_INDEX_AUTO vertices=8 cycles=4890; WAIT_REG_MEM; "
                  "DISPATCH_DIRECT groups=4,2");
}

TableView matching(const Table& table, std::string_view text) {
  return queryTable(table, {TableFilter::parse(text, table.columns).value()});
}

std::vector<std::size_t> filtered(std::string_view text) { return matching(stallingEvents(), text).rows; }

double numberIn(const Table& table, std::size_t row, std::string_view key) {
  return table.cell(row, table.columnOf(key).value()).number().value();
}

TEST(TableFilter, ComparesNumbersWithUnits) {
  for (const char* text : {"stall > 1us", "STALL>1 µs", "stall != 0", "duration = 3us", "size == 8 and kind=draw",
                           "\"line width\"", "cause ~ line rolled"}) {
    EXPECT_THAT(filtered(text), ElementsAre(7)) << text;
  }
  EXPECT_THAT(filtered("stall > 1.1us"), ElementsAre());
  EXPECT_THAT(filtered("context = 1"), ElementsAre(0, 7));
  EXPECT_THAT(filtered("redundant index >= 5"), ElementsAre(5, 6));
  EXPECT_THAT(filtered("size < 100"), ElementsAre(7, 9));
}

TEST(TableFilter, SaysWhatIsWrong) {
  const auto error = [](std::string_view text) {
    return TableFilter::parse(text, stallingEvents().columns).error().message;
  };
  EXPECT_THAT(error("stall > 5"), HasSubstr("needs a time"));
  EXPECT_THAT(error("speed > 5"), HasSubstr("no column 'speed'"));
  EXPECT_THAT(error("label > 5"), HasSubstr("is text"));
  EXPECT_THAT(error("size => 5"), HasSubstr("is a number"));
  EXPECT_THAT(error("size >"), HasSubstr("needs a value"));
  EXPECT_THAT(error("> 1"), HasSubstr("needs a column"));
}

TEST(TableQuery, GroupsHaveTheTotalsOfTheirRows) {
  const Table events = stallingEvents();
  const TableView view = queryTable(
      events, {.sort_by = events.columnOf("duration_ns"), .descending = true, .group_by = events.columnOf("context")});
  ASSERT_EQ(view.top_rows, 9U);
  EXPECT_EQ(view.table.cell(view.rows[0], view.table.columnOf("group").value()).text(), "(no context)");
  EXPECT_EQ(cellText({}, view.table.cell(view.rows[0], events.columnOf("rolled").value())), "");  // not "unknown"
  const std::size_t first_context = view.rows[1];
  const auto children = view.childrenOf(first_context);
  EXPECT_THAT(std::vector(children.begin(), children.end()), ElementsAre(7, 0));
  EXPECT_NEAR(numberIn(view.table, first_context, "duration_ns"), 4990 / 1.63, 1e-6);
  EXPECT_NEAR(numberIn(view.table, first_context, "stall_ns"), 1750 / 1.63, 1e-6);
  EXPECT_EQ(view.shareOf(first_context, events.columnOf("stall_ns").value()), 1);
}

TEST(TableQuery, DrawsShorterThanANanosecondAreEqualAndAddUp) {
  const TableView view = matching(eventsOf(repeated("DRAW_INDEX_2 cycles=1\n", 163)), "duration = 0.613ns");
  EXPECT_EQ(view.matches, 163U);
  EXPECT_NEAR(numberIn(view.totals, 0, "duration_ns"), 100, 1e-6);
}

TEST(TableQuery, EverySortAgreesWithAPlainOne) {
  std::mt19937 random(7);
  const Table events = eventsOf(randomListing(random));
  for (std::size_t index = 0; index < 2 * events.columns.size(); ++index) {
    const std::size_t column = index / 2;
    const bool descending = index % 2 != 0;
    const auto key = [&](std::size_t row) {
      const Cell cell = events.cell(row, column);
      return cell.hasValue() ? std::optional(std::pair(cell.number(), lowerCase(cell.text()))) : std::nullopt;
    };
    std::vector<std::size_t> expected = queryTable(events).rows;
    std::stable_sort(expected.begin(), expected.end(), [&](std::size_t left, std::size_t right) {
      const auto a = key(left);
      const auto b = key(right);
      return !a || !b ? a.has_value() : descending ? *b < *a : *a < *b;
    });
    EXPECT_EQ(queryTable(events, {.sort_by = column, .descending = descending}).rows, expected) << index;
  }
}

}  // namespace
}  // namespace rollscope::test
