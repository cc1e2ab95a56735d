#include <QCheckBox>
#include <QRegularExpression>
#include <QScrollBar>

#include "tests/support/trace/synthetic_frame.h"
#include "tests/ui/shell/window_fixture.h"
#include "ui/tables/table_grid.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {
namespace {

TEST_F(WindowTest, ANumberIsElidedWholeOrNotAtAll) {
  const QString text = "error 4,096.5 µs, limit 1.2e-05 here";
  const QFontMetrics metrics = window_.fontMetrics();
  for (const Qt::TextElideMode mode : {Qt::ElideRight, Qt::ElideLeft, Qt::ElideMiddle}) {
    for (int width = 0; width < metrics.horizontalAdvance(text) + 2; ++width) {
      QString shown = elide(metrics, text, width, mode);
      EXPECT_LE(metrics.horizontalAdvance(shown), width + 1);
      EXPECT_FALSE(shown.remove("4,096.5 µs").remove("1.2e-05").contains(QRegularExpression("\\d")))
          << shown.toStdString();
    }
  }
  EXPECT_EQ(elide(metrics, text, 2000), text);
}

TEST_F(WindowTest, NoTableShowsPeopleAWordMeantForPrograms) {
  const QRegularExpression raw("^[a-z]+(_[a-z]+)+$");
  const auto trace =
      folder_.write("frame.rgp", test::buildProfile(test::simulateFrame({}).profile, test::Container::kLegacy));
  for (const auto& file : {sample("openarena-heavy-zink.gfx10.3.pm4.zst"), sample("wave-no-barriers.rscap"), trace}) {
    open(file);
    for (const TableType& type : tableTypes()) {
      const Table table = makeTable(type.id, document().snapshot().tableSource()).value_or(Table{});
      for (const std::size_t column : table.shownColumns()) {
        EXPECT_FALSE(toQString(table.columns[column].title).contains(raw)) << table.columns[column].title;
        for (std::size_t row = 0; row < std::min<std::size_t>(table.rows, 30); ++row) {
          const std::string text = cellText(table.columns[column], table.cell(row, column));
          EXPECT_FALSE(toQString(text).contains(raw)) << type.id << ": " << text;
        }
      }
    }
  }
}

TEST_F(WindowTest, AColumnIsAsWideAsItsWidestNameAndNotItsLongest) {
  open(sample("openarena-heavy-zink.gfx10.3.pm4.zst"), "events");
  const TableGrid& grid = find<TableGrid>("Events");
  ASSERT_EQ(grid.model()->index(1, 1).data().toString(), "DISPATCH_DIRECT");
  EXPECT_GE(grid.columnWidth(1), grid.fontMetrics().horizontalAdvance("DRAW_INDEX_AUTO") + 22);
}

TEST_F(WindowTest, AChangeThatCostsTimeIsNotSaidToHelp) {
  open(sample("supertuxkart-zink.gfx11.pm4.zst"));
  ASSERT_LT(document().report().sort_by_state.value().rolls, document().report().counts.rolls);
  EXPECT_THAT(textIn(window_), testing::AllOf(HasSubstr("Drop redundant writes: leaves 30"),
                                              testing::Not(HasSubstr("Sort draws by state: leaves"))));
}

TEST_F(WindowTest, TheDriversWorkIsInWords) {
  open(sample("openarena-heavy-zink.gfx10.3.pm4.zst"), "passes");
  const TableModel& model = find<TableGrid>("Render passes").table();
  QString row;
  for (int column = 0; column < model.columnCount(); ++column) {
    row += model.index(0, column).data().toString() + '|';
  }
  EXPECT_THAT(row.toStdString(), HasSubstr("|depth rectangle ×8|"));
}

TEST_F(WindowTest, AnEmptyCheckBoxCanBeSeenInEitherTheme) {
  QWidget page;
  QCheckBox box(&page);
  for (const ThemeChoice choice : {ThemeChoice::kDark, ThemeChoice::kLight}) {
    applyTheme(choice);
    finishJobs();
    const QImage image = page.grab().toImage();
    int contrast = 0;
    for (int x = 0; x < image.width(); ++x) {
      contrast = std::max(contrast, std::abs(qGray(image.pixel(x, box.height() / 2)) - qGray(theme().window.rgb())));
    }
    EXPECT_GT(contrast, 40);
    EXPECT_EQ(box.palette().window().color() == theme().window, !theme().dark);
  }
}

TEST_F(WindowTest, FramesAreCountedByTheirOwnNumbers) {
  window_.open({{pathToQString(scene())}}).showPane(paneIndex("timeline"));
  finishJobs();
  EXPECT_THAT(textIn(window_), testing::AllOf(HasSubstr("Frame 1\n"), HasSubstr("of 0–2\n")));
}

TEST_F(WindowTest, TilesWrapInANarrowWindow) {
  const auto in_one_row = [this] { return find("Batched scene").y() == find("Starved scene").y(); };
  finishJobs();
  EXPECT_TRUE(in_one_row());
  window_.resize(700, 500);
  finishJobs();
  EXPECT_FALSE(in_one_row());
}

TEST_F(WindowTest, TheComputePaneShowsEveryLaneAndItsFramesWork) {
  open(sample("wave-shader-loop-races.rscap"), "compute");
  EXPECT_EQ(find<TimelineView>("Queue timeline").findChild<QScrollBar*>()->maximum(), 0);
  EXPECT_THAT(details(), testing::AllOf(HasSubstr("Failed: error"), HasSubstr("shader loop"), HasSubstr("Longest")));
}

TEST_F(WindowTest, RacesAreDrawnOffTheTimeAxis) {
  open(sample("wave-shader-loop-races.rscap"), "compute");
  auto& view = find<TimelineView>("Workgroup timeline");
  const double axis_x = view.position({view.tracks().at(0).get(), 0, 0}).value_or(QPointF()).x();
  const QImage image = view.grab().toImage();
  int beside = 0;
  int on_axis = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const QColor color = image.pixelColor(x, y);
      (x < axis_x ? beside : on_axis) += color.red() > 170 && color.green() < 90 ? 1 : 0;
    }
  }
  EXPECT_GT(beside, 0);
  EXPECT_EQ(on_axis, 0);
}

}  // namespace
}  // namespace rollscope::ui
