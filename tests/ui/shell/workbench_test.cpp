// One scope for every pane, panes side by side, and the ways from one to another.

#include <QComboBox>
#include <QHeaderView>
#include <QMenu>
#include <QToolButton>
#include <algorithm>

#include "core/analysis/analyzer.h"
#include "core/load/load.h"
#include "core/output/key_figures.h"
#include "core/output/overview.h"
#include "tests/support/trace/sum_trace.h"
#include "tests/ui/shell/window_fixture.h"
#include "tests/ui/table_text.h"
#include "ui/document/scope_actions.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {
namespace {

class WorkbenchTest : public WindowTest {
 protected:
  static std::filesystem::path game() { return test::sourcePath("tests/fixtures/scenes/deferred-mixed.rscap"); }

  void scopeTo(const Scope& scope) const {
    document().setScope(scope);
    finishJobs();
  }

  static void rightClick(QWidget& widget, QPoint point) {
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, widget.mapToGlobal(point));
    QCoreApplication::sendEvent(&widget, &event);
  }

  // `path` leads through submenus.
  static void choose(QMenu* menu, const QStringList& path) {
    ASSERT_NE(menu, nullptr);
    emit menu->aboutToShow();
    QAction* chosen = nullptr;
    for (const QString& text : path) {
      const QList<QAction*> actions = (chosen != nullptr ? chosen->menu() : menu)->actions();
      const auto found = std::find_if(actions.begin(), actions.end(),
                                      [&](const QAction* action) { return action->text().remove('&') == text; });
      ASSERT_NE(found, actions.end()) << text.toStdString();
      chosen = *found;
    }
    menu->hide();
    chosen->trigger();
    finishJobs();
  }
  static void chooseInPopup(const QStringList& path) {
    choose(qobject_cast<QMenu*>(QApplication::activePopupWidget()), path);
  }
  void chooseUnder(const QString& button, const QStringList& path) const {
    choose(find<QToolButton>(button).menu(), path);
  }

  static QModelIndex lineOf(const TableGrid& grid, const QString& name) {
    return grid.table().match(grid.table().index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly).value(0);
  }
};

TEST_F(WorkbenchTest, ThreeClicksShowALabelsRollsInOneFrameItsPipelinesAndItsDraws) {
  open(game());
  click("Only frame 6");
  click("GBuffer");
  auto& tree = find<TableGrid>("Events");
  EXPECT_EQ(shownIn(tree, lineOf(tree, "GBuffer").row(), "rolled"), "2,000");
  click("Pipelines");

  for (const char* pipeline : {"pipeline eb7760c7437dc578", "pipeline 37d756ddcc8b6d2e"}) {
    EXPECT_EQ(shownIn(tree, lineOf(tree, pipeline).row(), "rolled"), "1,000");
  }
  const TimelineView& timeline = find<TimelineView>("Context timeline");
  EXPECT_LT(timeline.axis().visible().length(), timeline.axis().extent().length() / 2);
  const Table events = makeTable("events", document().snapshot().tableSource()).value();
  for (const std::size_t row : {std::size_t{0}, events.rows - 1}) {
    const EventTimes times = document().snapshot().schedule->times(document().capture().locate(*events.event(row)));
    EXPECT_TRUE(timeline.axis().visible().contains(times.start.value().count));
  }
}

TEST_F(WorkbenchTest, WithAnyScopeTheFiguresAreThoseOfTheReport) {
  const Capture capture = loadCapture(game()).value();
  open(game());
  for (const Scope& scope :
       {Scope{}, partOfFrame(5),
        Scope{.frames = Scope::Frames{6, 7}, .label = "GBuffer", .pipeline = "37d756ddcc8b6d2e"},
        Scope{.frames = Scope::Frames{5, 5}, .pass = 1}, Scope{.time_ns = timeline::TimeRange{100'000, 700'000}}}) {
    SCOPED_TRACE(scope.text());
    const Report report = analyze(capture, {}, scope);
    const std::string rolls = formatCount(report.counts.rolls.value());
    scopeTo(scope);
    open(game(), "overview");
    for (const KeyFigure& figure : keyFigures(capture, report, [](Ticks time) { return formatNs(time.ns()); })) {
      EXPECT_NO_THROW(find(toQString(figure.name + ": " + figure.value))) << figure.name;
    }
    EXPECT_THAT(textIn(find("Verdict")), HasSubstr(report.starvation.value().headline));
    open(game(), "rolls");
    EXPECT_THAT(textIn(window_), HasSubstr(rolls + " rolls in " + formatCount(report.counts.draws.value())));
    open(game(), "events");
    EXPECT_THAT(textIn(window_), HasSubstr("Rolls " + rolls + " (exact)"));
    EXPECT_THAT(details(), HasSubstr("Rolls\n" + rolls + '\n'));
  }
}

TEST_F(WorkbenchTest, TheScopeIsPartOfBackAndForwardAndEachCrumbCanGo) {
  open(game());
  click("Only frame 6");
  click("GBuffer");
  const Scope both = document().scope();
  press(Qt::Key_Left, Qt::AltModifier);
  EXPECT_EQ(paneInFront(), "overview");
  EXPECT_EQ(document().snapshot().scope, partOfFrame(6));
  press(Qt::Key_Left, Qt::AltModifier);
  EXPECT_TRUE(document().snapshot().scope.isWhole());
  press(Qt::Key_Right, Qt::AltModifier);
  press(Qt::Key_Right, Qt::AltModifier);
  EXPECT_EQ(document().snapshot().scope, both);
  press(Qt::Key_BracketRight);
  EXPECT_EQ(document().report().frames.at(0).frame, 7U);
  click("Not only frame 7");
  EXPECT_EQ(document().snapshot().scope, Scope{.label = both.label});
  click("Whole capture");
  EXPECT_EQ(document().report().counts.draws, 8121U);
}

TEST_F(WorkbenchTest, AnEmptyScopeIsRefusedAndAnEventInAnotherFrameTakesTheScopeAlong) {
  open(game(), "rolls");
  scopeTo(partOfFrame(7));
  scopeTo({.label = "nothing"});
  EXPECT_EQ(document().scope(), partOfFrame(7));
  EXPECT_THAT(textIn(find("Scope")), HasSubstr("No event lies in label 'nothing'"));
  document().select({.event = 3});
  finishJobs();
  EXPECT_EQ(document().snapshot().scope, partOfFrame(5));
  EXPECT_EQ(document().selection().event, 3U);
}

TEST_F(WorkbenchTest, EveryPaneBearsAScopeWithNoDraws) {
  open(game());
  scopeTo({.label = "TAA history"});
  ASSERT_EQ(document().report().counts.draws, 0U);
  for (const PaneType& pane : paneTypes()) {
    open(game(), pane.id);
  }
  open(game(), "rolls");
  EXPECT_THAT(textIn(window_), HasSubstr("That is for label 'TAA history'"));
  click("Show the whole capture");
  EXPECT_NO_THROW(find("Causes of rolls"));
}

TEST_F(WorkbenchTest, RowsAndBarsLeadOn) {
  open(game(), "events");
  auto& tree = find<TableGrid>("Events");
  tree.setCurrentIndex(lineOf(tree, "Shadows"));
  rightClick(*tree.viewport(), tree.visualRect(tree.currentIndex()).center());
  chooseInPopup({"Only label Shadows"});
  EXPECT_EQ(document().report().counts.draws, 1500U);

  scopeTo({});
  document().select({.event = 1000});
  finishJobs();
  EXPECT_THAT(details(), testing::ContainsRegex("cullMode: (NONE → BACK|BACK → NONE)"));
  EXPECT_THAT(details(), HasSubstr("vkCmdBindPipeline(pipeline "));
  QContextMenuEvent by_key(QContextMenuEvent::Keyboard, {}, {});
  QCoreApplication::sendEvent(&find("Context timeline"), &by_key);
  chooseInPopup({"Only label GBuffer"});
  EXPECT_EQ(document().report().counts.rolls, 6000U);
  EXPECT_EQ(document().selection().event, 1000U);

  showRollsOf(document(), "viewports");
  finishJobs();
  EXPECT_EQ(find<TableGrid>("Causes of rolls").currentIndex().data().toString(), "viewports");
}

TEST_F(WorkbenchTest, TheOverviewOpensOnPassesThenAdviceThenTheVerdict) {
  open(game());
  const auto top = [&](const QString& name) { return find(name).mapTo(&window_, QPoint()).y(); };
  EXPECT_LT(top(toQString(passBar(document().report()).parts.at(0).name)), top("Most worth doing"));
  EXPECT_LT(top("Most worth doing"), top("Verdict"));
  EXPECT_THAT(textIn(find("Most worth doing")), HasSubstr("alternate"));
  EXPECT_THAT(textIn(find("Verdict")), Not(HasSubstr("alternate")));
  const QString cause = toQString(document().report().habits.at(1).words);
  click(cause);
  EXPECT_EQ(find<TableGrid>("Causes of rolls").currentIndex().data().toString(), cause);
  open(sample("scene-batched.rscap"));
  EXPECT_THROW(find("Most worth doing"), std::runtime_error);
}

TEST_F(WorkbenchTest, EachCauseListsJustTheRollsThatItCounts) {
  open(game(), "rolls");
  scopeTo(partOfFrame(6));
  auto& causes = find<TableGrid>("Causes of rolls");
  EXPECT_THAT(shownIn(causes, 0, "cause"), HasSubstr("alternate"));
  const std::vector<Habit> habits = document().report().habits;
  ASSERT_GT(habits.size(), 3U);
  for (const Habit& habit : habits) {
    causes.setCurrentIndex(lineOf(causes, toQString(habit.words)));
    finishJobs();
    EXPECT_EQ(find<TableGrid>("Draws behind the cause").table().view()->matches, habit.rolls) << habit.words;
  }
}

TEST_F(WorkbenchTest, ATracesOverviewSaysWhatBoundsItsKernelAndLeadsToTheCode) {
  window_.open({.paths = {pathToQString(folder_.write("sum.att", test::sumTrace().build()))},
                .code_objects = {pathToQString(test::sourcePath("tests/fixtures/code/sum.co"))}});
  finishJobs();
  EXPECT_THAT(textIn(find("What bounds the costliest kernels")), HasSubstr("Memory waits bound it"));
  click("Show its instructions");
  EXPECT_EQ(paneInFront(), "instructions");
}

TEST_F(WorkbenchTest, APassOfTheBarLeadsToItsTargetsBarriersAndEventsByKeyboard) {
  open(game());
  const std::vector<BarPart> parts = passBar(document().report()).parts;
  const BarPart largest =
      *std::max_element(parts.begin(), parts.end(), [](const auto& a, const auto& b) { return a.share < b.share; });
  const std::string number = std::to_string(largest.pass.value());
  find(toQString(largest.name)).setFocus();
  press(Qt::Key_Return);
  auto& passes = find<TableGrid>("Render passes");
  EXPECT_EQ(shownIn(passes, passes.currentIndex().row(), "pass"), number);
  EXPECT_EQ(shownIn(passes, passes.currentIndex().row(), "rolls"), "2,000");
  EXPECT_TRUE(passes.viewport()->rect().intersects(passes.visualRect(passes.currentIndex())));
  const auto& below = find<TableGrid>("Parts of the pass");
  ASSERT_EQ(below.table().rowCount(), 3);
  EXPECT_EQ(shownIn(below, 2, "slot"), "depth");
  click("Barriers");
  const int own_barriers = below.table().rowCount();
  click("All");
  EXPECT_GT(own_barriers, 0);
  EXPECT_GT(below.table().rowCount(), own_barriers);
  click("Draws");
  EXPECT_THAT(textIn(window_), HasSubstr("cannot be ranked"));

  passes.setFocus();
  press(Qt::Key_Return);
  EXPECT_EQ(document().snapshot().scope, (Scope{.frames = Scope::Frames{6, 6}, .pass = largest.pass}));
  click("Whole capture");
  find<QComboBox>("Group by").setCurrentText("Group by pass");
  finishJobs();
  auto& tree = find<TableGrid>("Events");
  tree.setFocus();
  tree.setCurrentIndex(lineOf(tree, toQString("Pass " + number)));
  EXPECT_EQ(shownIn(tree, tree.currentIndex().row(), "rolled"), "2,000");
  press(Qt::Key_Return);
  EXPECT_EQ(document().report().counts.rolls, 2000U);
}

TEST_F(WorkbenchTest, ACorrectComputeRunSaysSoAndItsKernelLeadsToItsDispatches) {
  open(sample("wave-tiled.rscap"));
  EXPECT_THAT(textIn(find("Verdict")),
              testing::AllOf(HasSubstr("passed"), HasSubstr("Not checked, or only in part: workgroup race"),
                             HasSubstr("costliest kernel is 'tiled'"), Not(HasSubstr("context rolls"))));
  auto& kernels = find<TableGrid>("Time by pipeline");
  click(*kernels.viewport(), kernels.visualRect(lineOf(kernels, "tiled")).center());
  EXPECT_EQ(paneInFront(), "events");
  EXPECT_EQ(document().snapshot().scope, Scope{.pipeline = "tiled"});
}

TEST_F(WorkbenchTest, ARowOfCompareLeadsIntoTheCaptureThatItIsOf) {
  open(game());
  const Document* const mixed = &document();
  open(folder_.write("copy.rscap", test::readFile(game())), "compare");
  click("Swap before and after");
  auto& gpu = find<QComboBox>("Before: GPU");
  gpu.setCurrentText("vega10");
  emit gpu.activated(gpu.currentIndex());
  finishJobs();
  auto& topic = find<QComboBox>("What to compare");
  topic.setCurrentText("Time a frame by pipeline");
  emit topic.activated(topic.currentIndex());
  finishJobs();
  auto& changes = find<TableGrid>("Changes");
  changes.setFocus();
  changes.setCurrentIndex(lineOf(changes, "pipeline eb7760c7437dc578"));
  press(Qt::Key_Return);
  EXPECT_EQ(&document(), mixed);
  EXPECT_EQ(document().report().counts.draws, 3000U);
}

TEST_F(WorkbenchTest, AFindingOfCompareLeadsToItsEventInTheCaptureThatHasIt) {
  open(sample("example-starved.gfx9.txt"));
  const Document* const starved = &document();
  for (const std::string kind : {"Gone", "New"}) {
    open(sample("example-batched.gfx9.txt"), "compare");
    if (kind == "New") {
      click("Swap before and after");
    }
    auto& topic = find<QComboBox>("What to compare");
    topic.setCurrentText("Findings and warnings");
    emit topic.activated(topic.currentIndex());
    finishJobs();
    auto& changes = find<TableGrid>("Changes");
    changes.setFocus();
    changes.setCurrentIndex(lineOf(changes, toQString(kind)));
    EXPECT_FALSE(document().selection().event);
    press(Qt::Key_Return);
    EXPECT_EQ(&document(), starved) << kind;
    EXPECT_TRUE(document().selection().event);
  }
}

TEST_F(WorkbenchTest, DockedPanesShareTheSelectionAndTheLayoutIsKeptUntilItIsReset) {
  const QString dock = "Dock another pane (Ctrl+K)";
  open(game(), "timeline");
  chooseUnder(dock, {"Dock below", "Events"});
  document().select({.event = 1000});
  finishJobs();
  const auto& tree = find<TableGrid>("Events");
  EXPECT_EQ(shownIn(tree, tree.currentIndex().row(), "index"), "1000");
  EXPECT_GT(tree.mapTo(&window_, QPoint()).y(), find("Context timeline").mapTo(&window_, QPoint()).y());

  open(scene(), "timeline");
  EXPECT_NO_THROW(find<TableGrid>("Events"));
  chooseUnder(dock, {"Reset this layout"});
  EXPECT_THROW(find<TableGrid>("Events"), std::runtime_error);
}

TEST_F(WorkbenchTest, TheSessionAndEachPanesChoicesComeBack) {
  open(scene());
  open(game(), "events");
  click("Most expensive");
  const auto& tree = find<TableGrid>("Events");
  ASSERT_TRUE(cellIn(tree, 0, "size").isValid());
  rightClick(*tree.horizontalHeader()->viewport(), {5, 5});
  chooseInPopup({"Size"});
  chooseUnder("Narrow the scope", {"Label", "    GBuffer"});
  const std::string first = shownIn(tree, 0, "index");
  window_.close();

  MainWindow next;
  next.show();
  next.restoreSession();
  finishJobs();
  EXPECT_EQ(next.currentPage()->document().others().size(), 1U);
  EXPECT_EQ(next.currentPage()->document().report().counts.rolls, 6000U);
  const QList<QTableView*> tables = next.currentPage()->findChildren<QTableView*>();
  const auto& restored = dynamic_cast<const TableGrid&>(
      **std::find_if(tables.begin(), tables.end(), [](const QTableView* table) { return table->isVisible(); }));
  EXPECT_EQ(shownIn(restored, 0, "index"), first);
  EXPECT_FALSE(cellIn(restored, 0, "size").isValid());
}

}  // namespace
}  // namespace rollscope::ui
