#include "core/analysis/events/event_query.h"

#include <gmock/gmock.h>

#include "tests/support/captures.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

EventRows rowsOf(const std::string& listing) {
  const auto capture = std::make_shared<const Capture>(loadContents(listing));
  return {capture, std::make_shared<const CaptureSchedule>(scheduleCapture(*capture, {}, Run::kLight))};
}

// Eight contexts, so that the last draw stalls for 1.07 µs; then a barrier and a dispatch.
EventRows stallingRows() {
  return rowsOf(repeated("SET_CONTEXT_REG CB_TARGET_MASK=1; DRAW_INDEX_2 cycles=100\n", 7) +
                "SET_CONTEXT_REG PA_SU_LINE_CNTL=2; DRAW_INDEX_AUTO vertices=8 cycles=4890; WAIT_REG_MEM; "
                "DISPATCH_DIRECT groups=4,2");
}

std::vector<EventIndex> filtered(std::string_view text) {
  return queryEvents(stallingRows(), {EventFilter::parse(text).value()}).events;
}

TEST(EventFilter, ComparesNumbersWithUnits) {
  for (const char* text : {"stall > 1us", "STALL>1 µs", "stall != 0", "duration = 3us", "size == 8 and kind=draw",
                           "\"line width\"", "cause ~ line rolled"}) {
    EXPECT_THAT(filtered(text), ElementsAre(7)) << text;
  }
  EXPECT_THAT(filtered("stall > 1.1us"), ElementsAre());
  EXPECT_THAT(filtered("context = 1"), ElementsAre(0, 7));
  EXPECT_THAT(filtered("redundant index >= 5"), ElementsAre(5, 6));
  EXPECT_THAT(filtered("size < 100"), ElementsAre(7, 9));
}

TEST(EventFilter, SaysWhatIsWrong) {
  const auto error = [](std::string_view text) { return EventFilter::parse(text).error().message; };
  EXPECT_THAT(error("stall > 5"), HasSubstr("needs a time"));
  EXPECT_THAT(error("speed > 5"), HasSubstr("no column 'speed'"));
  EXPECT_THAT(error("label > 5"), HasSubstr("is text"));
  EXPECT_THAT(error("size => 5"), HasSubstr("is a number"));
  EXPECT_THAT(error("size >"), HasSubstr("needs a value"));
  EXPECT_THAT(error("> 1"), HasSubstr("needs a column"));
}

TEST(EventQuery, GroupsHaveTotalsAndCanBeListedAlone) {
  const EventList list = queryEvents(stallingRows(), {.group_by = EventColumn::kContext, .only_group = 1});
  EXPECT_THAT(list.events, ElementsAre(0, 7));
  ASSERT_EQ(list.groups.size(), 9U);
  EXPECT_EQ(list.groups[0].value, kUnknownGroup);
  EXPECT_NEAR(list.groups[1].duration_ns.value_or(0), 4990 / 1.63, 1e-6);
  EXPECT_NEAR(list.total.stall_ns.value_or(0), 1750 / 1.63, 1e-6);
}

TEST(EventQuery, DrawsShorterThanANanosecondAreEqualAndAddUp) {
  const EventRows rows = rowsOf(repeated("DRAW_INDEX_2 cycles=1\n", 163));
  const EventList list = queryEvents(rows, {EventFilter::parse("duration = 0.613ns").value()});
  EXPECT_EQ(list.events.size(), 163U);
  EXPECT_NEAR(list.total.duration_ns.value_or(0), 100, 1e-6);
  EXPECT_THAT(eventsAsCsv(rows, list.events), HasSubstr("\n162,DRAW_INDEX_2,0.613,0,"));
}

TEST(EventQuery, EverySortAgreesWithAPlainOne) {
  std::mt19937 random(7);
  const EventRows rows = rowsOf(randomListing(random));
  for (int index = 0; index < 2 * kEventColumns; ++index) {
    const auto column = static_cast<EventColumn>(index / 2);
    const bool descending = index % 2 != 0;
    std::vector<EventIndex> expected = queryEvents(rows, {}).events;
    std::stable_sort(expected.begin(), expected.end(), [&](EventIndex left, EventIndex right) {
      auto a = rows.value(rows.capture().locate(left), column);
      auto b = rows.value(rows.capture().locate(right), column);
      if (!a || !b) {
        return a.has_value();
      }
      if (descending) {
        std::swap(a, b);
      }
      return EventRows::isText(column) ? rows.text(column, *a) < rows.text(column, *b) : *a < *b;
    });
    EXPECT_EQ(queryEvents(rows, {.sort_by = column, .descending = descending}).events, expected) << index;
  }
}

}  // namespace
}  // namespace rollscope::test
