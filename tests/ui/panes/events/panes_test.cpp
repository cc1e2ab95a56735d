#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLineEdit>
#include <QTreeWidget>
#include <QtTest/QAbstractItemModelTester>

#include "tests/support/files.h"
#include "ui/document/table_actions.h"
#include "ui/panes/compare/compare_pane.h"
#include "ui/panes/compare/timeline_pair.h"
#include "ui/panes/compare/what_if_pane.h"
#include "ui/panes/events/event_table.h"
#include "ui/panes/events/events_pane.h"
#include "ui/panes/events/state_pane.h"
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
      if (button->text() == text) {
        button->click();
      }
    }
    finishJobs();
  }

  std::string words() const {
    QString all;
    for (const QLabel* label : pane.template findChildren<QLabel*>()) {
      all += label->isVisible() ? label->text() + '\n' : "";
    }
    return all.toStdString();
  }

  std::string tree() const { return tableAsCsv(*pane.template findChild<QTreeWidget*>(), false).toStdString(); }

  Document document;
  PaneType pane{document};
};

TEST(EventsPane, FiltersSelectsAndCopies) {
  Shown<EventsPane> shown("example-starved.gfx9.txt");
  EventTable& table = *shown.pane.findChild<EventTable*>();
  const QAbstractItemModelTester tester(table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
  shown.pane.findChild<QLineEdit*>()->setText("stall > 1us index < 20");
  finishJobs();
  ASSERT_EQ(table.model()->rowCount(), 1);
  table.selectRow(0);
  EXPECT_EQ(shown.document.selection().event, 7U);
  table.actions().at(0)->trigger();
  finishJobs();
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(), HasSubstr("\n7,DRAW_INDEX_2,61.35,1073.62,1,"));
  shown.pane.findChild<QLineEdit*>()->setText("stall > soon");
  EXPECT_THAT(shown.words(), HasSubstr("needs a time"));
}

TEST(EventsPane, ListsBarriersExpensiveEventsAndPipelines) {
  Shown<EventsPane> shown("supertuxkart-zink.gfx11.pm4.zst");
  const EventTableModel& model = shown.pane.findChild<EventTable*>()->events();
  shown.press("Barriers");
  EXPECT_EQ(model.rowCount(), 26);
  shown.press("Most expensive");
  const auto duration = [&](EventIndex event) {
    return model.rows().value(model.rows().capture().locate(event), EventColumn::kDuration);
  };
  EXPECT_EQ(model.rowCount(), 233);
  EXPECT_GT(duration(model.list()->events.front()), duration(model.list()->events.back()));

  Shown<EventsPane> scene("scene-starved.rscap");
  scene.press("Pipelines");
  EXPECT_THAT(scene.tree(), HasSubstr("Material 9,100,"));
}

TEST(StatePane, FollowsTheSelectedDraw) {
  Shown<StatePane> shown("example-starved.gfx9.txt");
  shown.document.select({.event = 5});
  finishJobs();
  EXPECT_THAT(shown.tree(), HasSubstr("depthCompareOp,DB_DEPTH_CONTROL.ZFUNC,FRAG_LEQUAL,FRAG_LESS\n"));
  EXPECT_THAT(shown.tree(), HasSubstr("depthTestEnable,DB_DEPTH_CONTROL.Z_ENABLE,1,\n"));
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
  QComboBox& gpu = *shown.pane.findChildren<QComboBox*>().back();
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
  EXPECT_THAT(shown.words(), HasSubstr("Regression. Rolls go from 9 to 999."));
  shown.press("State");
  EXPECT_THAT(shown.tree(), HasSubstr("cullMode,9,999"));
}

TEST(EventsPane, GivesEqualDrawsEqualTimesInTheChosenUnit) {
  Shown<EventsPane> shown("example-starved.gfx9.txt");
  shown.document.setTimeUnit(timeline::TimeUnit::kCycles);
  finishJobs();
  const EventTableModel& model = shown.pane.findChild<EventTable*>()->events();
  ASSERT_EQ(model.rowCount(), 1000);
  for (int row = 0; row < model.rowCount(); ++row) {
    ASSERT_EQ(model.index(row, static_cast<int>(EventColumn::kDuration)).data().toString().toStdString(), "100 cycles");
  }
  EXPECT_THAT(shown.words(), HasSubstr("lasting 100,000 cycles"));
}

TEST(EventsPane, ABarrierUnderLightTimingHasNoDuration) {
  Shown<EventsPane> shown("wave-shader-loop.rscap");
  shown.press("Barriers");
  const EventTableModel& model = shown.pane.findChild<EventTable*>()->events();
  EXPECT_EQ(model.index(0, static_cast<int>(EventColumn::kDuration)).data().toString().toStdString(), "unknown");
  EXPECT_THAT(shown.words(), HasSubstr("Times are unknown"));
}

TEST(ComparePane, TakesUpACaptureThatIsStillLoadingWhenItOpens) {
  Shown<ComparePane> shown("example-starved.gfx9.txt");
  Document batched(bundled("example-batched.gfx9.txt"));
  shown.document.others = [&] { return std::vector{&batched}; };
  shown.pane.hide();
  shown.pane.show();
  ASSERT_FALSE(batched.hasSnapshot());
  finishJobs();
  EXPECT_THAT(shown.words(), HasSubstr("Rolls go from 9 to 999."));
}

}  // namespace
}  // namespace rollscope::ui
