#include <gmock/gmock.h>

#include "core/analysis/table_query.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"
#include "tests/support/measured_frames.h"
#include "tests/support/read_back.h"
#include "tests/support/tables.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Table fruitTable() {
  struct Fruit {
    const char* name;
    const char* colour;
    std::optional<double> ripening_ns;
    bool sweet;
  };
  return tableOf<Fruit>(
      {{"plum", "Red", 1100, true},
       {"lime", "green", {}, false},
       {"=fig", "Red", 0.4, true},
       {"pear", "green", 2000, true}},
      {{{"name", "Name"}, &Fruit::name},
       {{"colour", "Colour"}, &Fruit::colour},
       {{"ripening_ns", "Ripening", Unit::kDuration, "", {}, Column::Total::kSum}, &Fruit::ripening_ns},
       {{"sweet", "", Unit::kFlag, "", {}, Column::Total::kSum}, &Fruit::sweet},
       {{"", "For people"}, [](const Fruit& fruit) { return std::string("a ") + fruit.name; }}});
}

std::vector<std::size_t> fruitRows(std::string_view filter, std::optional<std::size_t> sort_by = {},
                                   bool descending = false) {
  const Table table = fruitTable();
  return queryTable(table, {TableFilter::parse(filter, table.columns).value(), sort_by, descending}).rows;
}

TEST(TableWriters, GiveNumbersAndLeaveOutWhatIsForPeople) {
  EXPECT_EQ(csvOf(fruitTable()),
            "name,colour,ripening_ns,sweet\nplum,Red,1100,1\nlime,green,,0\n\"'=fig\",Red,0,1\npear,green,2000,1\n");
  std::string lines;
  writeJsonLines(subset(fruitTable(), {1, 2}), [&](std::string_view piece) { lines += piece; });
  EXPECT_EQ(lines, R"({"name":"lime","colour":"green","ripening_ns":null,"sweet":false}
{"name":"=fig","colour":"Red","ripening_ns":0,"sweet":true}
)");
}

TEST(TableQuery, FiltersByAnyColumn) {
  EXPECT_THAT(fruitRows("ripening = 1.1us"), ElementsAre(0));
  EXPECT_THAT(fruitRows("ripening_ns < 1 ms sweet"), ElementsAre(0, 2, 3));
  EXPECT_THAT(fruitRows("COLOUR != red and name ~ e"), ElementsAre(1, 3));
  EXPECT_THAT(fruitRows("\"a p\""), ElementsAre(0, 3));
  EXPECT_THAT(TableFilter::parse("size > 1", fruitTable().columns).error().message,
              HasSubstr("choose from name, colour, ripening, sweet"));
  EXPECT_THAT(TableFilter::parse("ripening > 5", fruitTable().columns).error().message, HasSubstr("needs a time"));
}

TEST(TableQuery, SortsUnknownsLastAndKeepsTies) {
  EXPECT_THAT(fruitRows("", 2), ElementsAre(2, 0, 3, 1));
  EXPECT_THAT(fruitRows("", 2, true), ElementsAre(3, 0, 2, 1));
  EXPECT_THAT(fruitRows("", 1), ElementsAre(1, 3, 0, 2));
}

TEST(TableQuery, AGroupIsTheSumOfItsMatchingRows) {
  const Table table = fruitTable();
  const TableView view = queryTable(table, {TableFilter::parse("name != plum", table.columns).value(), 2, true, 1});
  EXPECT_EQ(csvOf(view.flattened()),
            "name,colour,ripening_ns,sweet,group,rows\n,green,2000,1,green,2\npear,green,2000,1,,\nlime,green,,0,,\n"
            ",Red,0,1,Red,1\n\"'=fig\",Red,0,1,,\n");
  EXPECT_EQ(view.matches, 3U);
  EXPECT_EQ(view.totals.cell(0, 2).number(), 2000.4);
}

TEST(Tables, EachIsWrittenOrSaysWhyNot) {
  for (const char* sample : {"scene-starved.rscap", "wave-shader-loop-races.rscap"}) {
    const TableSource source = sourceOf(loadCapture(sourcePath("resources/samples") / sample).value());
    for (const TableType& type : tableTypes()) {
      const auto table = makeTable(type.id, source);
      if (table) {
        EXPECT_EQ(csvRecords(csvOf(*table)).size(), table->rows) << type.id;
      } else {
        EXPECT_THAT(table.error().message, testing::ContainsRegex("record|trace|--")) << type.id;
      }
    }
  }
}

TEST(Tables, TheManualGivesEveryTableAndRule) {
  const std::string manual = readFile(sourcePath("docs/command-line.md"));
  for (const TableType& type : tableTypes()) {
    EXPECT_THAT(manual, HasSubstr("`" + std::string(type.id) + "`"));
  }
  for (const Rule* const rule : allRules()) {
    EXPECT_THAT(manual, HasSubstr("`" + std::string(rule->id) + "`"));
    EXPECT_EQ(findRule(rule->id), rule);
  }
}

TEST(EventTimes, SharedTimesAreCalledSoAndUnknownOnesHaveNoBasis) {
  const Capture capture = loadCapture(sourcePath("resources/samples/wave-no-barriers.rscap")).value();
  std::map<std::string, int> dispatches;
  for (const auto& event : csvRecords(csvOf("events", capture))) {
    dispatches[event.at("basis")] += event.at("kind") == "dispatch" ? 1 : 0;
  }
  EXPECT_EQ(dispatches["shared"], 5000);
  EXPECT_THAT(exported(capture, "html"), testing::Not(HasSubstr("light run")));
  const auto events = csvRecords(csvOf("events", MeasuredFrames{{"Sa!"}}.load()));
  EXPECT_EQ(events.at(0).at("basis"), "measured");
  EXPECT_EQ(events.at(1).at("basis") + events.at(1).at("start_ns") + events.at(1).at("duration_ns"), "");
}

}  // namespace
}  // namespace rollscope::test
