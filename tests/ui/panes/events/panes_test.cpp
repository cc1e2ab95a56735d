#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QTest>
#include <QtTest/QAbstractItemModelTester>

#include "tests/support/files.h"
#include "tests/support/tables.h"
#include "tests/ui/table_text.h"
#include "ui/panes/compare/compare_pane.h"
#include "ui/panes/compare/timeline_pair.h"
#include "ui/panes/compare/what_if_pane.h"
#include "ui/panes/events/events_pane.h"
#include "ui/panes/events/state_pane.h"
#include "ui/panes/overview/tables_pane.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

using testing::HasSubstr;

Source bundled(const std::string& name) { return {{pathToQString(test::sourcePath("resources/samples/" + name))}}; }

template <typename PaneType>
struct Shown {
  explicit Shown(const std::string& name) : document(bundled(name)) {
    finishJobs();
    pane.resize(1200, 600);
    pane.show();
    finishJobs();
  }

  void press(const QString& text) {
    for (QAbstractButton* button : pane.template findChildren<QAbstractButton*>()) {
      if (button->text() == text || button->accessibleName() == text) {
        button->click();
      }
    }
    finishJobs();
  }

  QComboBox& list(const QString& name) const {
    const QList<QComboBox*> lists = pane.template findChildren<QComboBox*>();
    return **std::find_if(lists.begin(), lists.end(),
                          [&](const QComboBox* each) { return each->accessibleName() == name; });
  }

  std::string words() const {
    QString all;
    for (const QLabel* label : pane.template findChildren<QLabel*>()) {
      all += label->isVisible() ? label->text() + '\n' : "";
    }
    return all.toStdString();
  }

  TableGrid& grid() const { return dynamic_cast<TableGrid&>(*pane.template findChild<QTableView*>()); }
  std::string tree() const { return shownIn(grid()); }

  Document document;
  PaneType pane{document};
};

TEST(EventsPane, FiltersSelectsAndCopies) {
  Shown<EventsPane> shown("example-starved.gfx9.txt");
  TableGrid& table = shown.grid();
  const QAbstractItemModelTester tester(table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
  shown.pane.findChild<QLineEdit*>()->setText("stall > 1us index < 20");
  finishJobs();
  ASSERT_EQ(table.model()->rowCount(), 1);
  table.selectRow(0);
  EXPECT_EQ(shown.document.selection().event, 7U);
  EXPECT_THAT(copiedFrom(table),
              testing::AllOf(testing::StartsWith("index,frame,"), HasSubstr("\n7,0,draw,DRAW_INDEX_2,"),
                             HasSubstr(",1074,modelled,light,")));
  shown.pane.findChild<QLineEdit*>()->setText("stall > soon");
  finishJobs();
  EXPECT_THAT(shown.words(), HasSubstr("needs a time"));
}

TEST(EventsPane, ListsBarriersAndExpensiveEvents) {
  Shown<EventsPane> shown("supertuxkart-zink.gfx11.pm4.zst");
  const TableModel& model = shown.grid().table();
  shown.press("Barriers");
  EXPECT_EQ(model.rowCount(), 26);
  shown.press("Most expensive");
  const auto duration = [&](int line) { return model.cell(cellIn(shown.grid(), line, "duration_ns")).number(); };
  ASSERT_EQ(model.rowCount(), 233);
  EXPECT_GT(duration(0), duration(232));

  // Its draws are all equally long, and the eighth is the first to stall.
  Shown<EventsPane> starved("example-starved.gfx9.txt");
  starved.press("Most expensive");
  EXPECT_EQ(shownIn(starved.grid(), 0, "index"), "7");
}

TEST(EventsPane, GroupsFoldByKeyAndOpenForAnEventChosenElsewhere) {
  Shown<EventsPane> shown("scene-starved.rscap");
  TableGrid& grid = shown.grid();
  const QAbstractItemModelTester tester(grid.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
  shown.press("Pipelines");
  EXPECT_THAT(shown.tree(), HasSubstr("Material 9|100|"));
  const int groups = grid.model()->rowCount();
  grid.setCurrentIndex(grid.model()->match(cellIn(grid, 0, "group"), Qt::DisplayRole, "Material 9").at(0));
  QTest::keyClick(&grid, Qt::Key_Right);
  EXPECT_EQ(grid.model()->rowCount(), groups + 100);
  const QModelIndex start = cellIn(grid, grid.currentIndex().row() + 100, "Start");
  EXPECT_GT(grid.columnWidth(start.column()), grid.fontMetrics().horizontalAdvance(start.data().toString()) + 16);
  QTest::keyClick(&grid, Qt::Key_Left);
  EXPECT_EQ(grid.model()->rowCount(), groups);
  shown.document.select({.event = 500});
  finishJobs();
  EXPECT_EQ(shownIn(grid, grid.currentIndex().row(), "index"), "500");

  grid.horizontalHeader()->setSortIndicator(0, Qt::DescendingOrder);
  finishJobs();
  EXPECT_EQ(shownIn(grid, 0, "group"), "Material 9");
  EXPECT_EQ(shownIn(grid, grid.currentIndex().row(), "index"), "500");
}

TEST(TablesPane, OffersEachTableThatHasRowsAndCopiesItAsTheCommandLineWritesIt) {
  Shown<TablesPane> shown("wave-shader-loop-races.rscap");
  QComboBox& choice = *shown.pane.findChild<QComboBox*>();
  EXPECT_GE(choice.findData("pipeline-times"), 0);
  EXPECT_EQ(choice.findData("waves"), -1);
  for (int index = 0; index < choice.count(); ++index) {
    choice.setCurrentIndex(index);
    emit choice.activated(index);
    finishJobs();
    shown.grid().selectAll();
    EXPECT_EQ(copiedFrom(shown.grid()),
              test::csvOf(choice.currentData().toString().toStdString(), shown.document.capture()));
  }
}

TEST(StatePane, FollowsTheSelectedDraw) {
  Shown<StatePane> shown("example-starved.gfx9.txt");
  shown.document.select({.event = 5});
  finishJobs();
  EXPECT_THAT(shown.tree(), testing::StartsWith("depthCompareOp|LESS_OR_EQUAL|LESS|"));
  EXPECT_THAT(shown.tree(), HasSubstr("depthTestEnable|true||"));
  shown.press("Registers");
  EXPECT_THAT(shown.tree(), HasSubstr("depthCompareOp|DB_DEPTH_CONTROL.ZFUNC|FRAG_LEQUAL|FRAG_LESS|\n"));
  EXPECT_THAT(shown.tree(), HasSubstr("depthTestEnable|DB_DEPTH_CONTROL.Z_ENABLE|1||\n"));
  shown.press("Changed");
  EXPECT_THAT(shown.tree(), testing::Not(HasSubstr("depthTestEnable")));
}

TEST(WhatIfPane, ShowsTheFrameBeforeAndAfterOnOneAxis) {
  Shown<WhatIfPane> shown("example-starved.gfx9.txt");
  EXPECT_THAT(shown.words(), HasSubstr("from 999 to 9, which by the model saves 122 µs"));
  EXPECT_THAT(shown.words(), HasSubstr("As recorded: 185 µs, 993 stalls"));
  EXPECT_THAT(shown.words(), HasSubstr("Sorted by state: 62.6 µs, 0 stalls"));
  const TimelinePair& pair = *shown.pane.findChild<TimelinePair*>();
  EXPECT_EQ(&pair.view(0).axis(), &pair.view(1).axis());
  shown.press("Drop redundant writes");
  EXPECT_THAT(shown.words(), HasSubstr("save nothing"));
}

TEST(ComparePane, ComparesWithAnotherCaptureOrGpu) {
  Shown<ComparePane> shown("example-starved.gfx9.txt");
  EXPECT_THAT(shown.words(), HasSubstr("No difference"));
  QComboBox& gpu = shown.list("After: GPU");
  gpu.setCurrentText("navi31");
  emit gpu.activated(gpu.currentIndex());
  finishJobs();
  EXPECT_THAT(shown.words(), HasSubstr("from 185 µs to 127 µs"));

  Document batched(bundled("example-batched.gfx9.txt"));
  finishJobs();
  shown.document.others = [&] { return std::vector{&batched}; };
  shown.pane.hide();
  shown.pane.show();
  finishJobs();
  EXPECT_THAT(shown.words(), HasSubstr("Regression. Rolls in a typical frame go from 9 to 999."));
  QComboBox& topic = shown.list("What to compare");
  topic.setCurrentText("Rolls a frame by state");
  emit topic.activated(topic.currentIndex());
  finishJobs();
  EXPECT_THAT(shown.tree(), HasSubstr("cullMode|9|999|"));
  EXPECT_EQ(topic.findText("Time a frame by kernel"), -1);
  EXPECT_THAT(shown.words(), HasSubstr(" confidence"));

  shown.press("Swap before and after");
  EXPECT_THAT(shown.words(), HasSubstr("Rolls in a typical frame go from 999 to 9."));
  EXPECT_THAT(shown.tree(), HasSubstr("cullMode|999|9|"));
  EXPECT_EQ(shown.list("Before: GPU").currentText(), "navi31");
}

TEST(EventsPane, GivesEqualDrawsEqualTimesInTheChosenUnit) {
  Shown<EventsPane> shown("example-starved.gfx9.txt");
  shown.document.setTimeUnit(timeline::TimeUnit::kCycles);
  finishJobs();
  const TableModel& model = shown.grid().table();
  ASSERT_EQ(model.rowCount(), 1000);
  for (int row = 0; row < model.rowCount(); ++row) {
    ASSERT_EQ(shownIn(shown.grid(), row, "duration_ns"), "100 cycles");
  }
  EXPECT_THAT(shown.words(), HasSubstr("Duration 100,000 cycles"));
}

TEST(EventsPane, ABarrierUnderLightTimingHasNoDuration) {
  Shown<EventsPane> shown("wave-shader-loop.rscap");
  shown.press("Barriers");

  EXPECT_EQ(shownIn(shown.grid(), 0, "duration_ns"), "unknown");
  EXPECT_THAT(shown.words(), HasSubstr("Duration unknown"));
}

TEST(ComparePane, TakesUpACaptureThatIsStillLoadingWhenItOpens) {
  Shown<ComparePane> shown("example-starved.gfx9.txt");
  Document batched(bundled("example-batched.gfx9.txt"));
  shown.document.others = [&] { return std::vector{&batched}; };
  shown.pane.hide();
  shown.pane.show();
  ASSERT_FALSE(batched.hasSnapshot());
  finishJobs();
  EXPECT_THAT(shown.words(), HasSubstr("Rolls in a typical frame go from 9 to 999."));
}

}  // namespace
}  // namespace rollscope::ui
