#include <QDropEvent>
#include <QListWidget>
#include <QMimeData>
#include <QScrollArea>
#include <QSpinBox>
#include <tuple>

#include "tests/support/archives.h"
#include "tests/support/trace/stream_builder.h"
#include "tests/ui/shell/window_fixture.h"
#include "ui/shell/start/recent_files.h"

namespace rollscope::ui {
namespace {

TEST_F(WindowTest, ASampleOpensFromTheStartPageAndIsThenRecent) {
  click("Batched");
  EXPECT_EQ(document().report().counts.draws, 1000U);
  press(Qt::Key_W, Qt::ControlModifier);
  EXPECT_EQ(window_.currentPage(), nullptr);
  click("example-batched.gfx9.txt");
  EXPECT_EQ(document().report().counts.draws, 1000U);
}

TEST_F(WindowTest, DroppedFilesOpenSideBySideAndOnlyOnce) {
  QMimeData files;
  files.setUrls({QUrl::fromLocalFile(pathToQString(scene())),
                 QUrl::fromLocalFile(pathToQString(sample("example-starved.gfx9.txt")))});
  for (int time = 0; time < 2; ++time) {
    QDragEnterEvent enter({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QDropEvent drop({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window_, &enter);
    QCoreApplication::sendEvent(&window_, &drop);
    finishJobs();
  }
  ASSERT_EQ(document().others().size(), 1U);
  press(Qt::Key_Tab, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_EQ(document().report().counts.frames, 3U);
}

TEST_F(WindowTest, EachCaptureInAnArchiveGetsATab) {
  const auto path = folder_.write("a.zip", test::packed("zip", {{"1.txt", "NOP"}, {"2.txt", "DRAW_INDEX_2"}}));
  window_.openAll({{pathToQString(path)}});
  finishJobs();
  QCoreApplication::processEvents();
  finishJobs();
  EXPECT_EQ(document().others().size(), 1U);
  EXPECT_EQ(document().report().counts.draws, 1U);
}

TEST_F(WindowTest, ABadFileSaysWhyAndIsNotRemembered) {
  open(folder_ / "missing.pm4");
  EXPECT_THAT(textIn(window_), HasSubstr("missing.pm4"));
  EXPECT_EQ(document().state(), Document::State::kFailed);
  EXPECT_TRUE(recentCaptures().isEmpty());
  for (const Qt::Key key : {Qt::Key_2, Qt::Key_G, Qt::Key_F, Qt::Key_T, Qt::Key_D}) {
    press(key, Qt::ControlModifier);
  }
  press(Qt::Key_BracketRight);
  EXPECT_THAT(textIn(window_), HasSubstr("could not be opened"));
}

TEST_F(WindowTest, WhatCameBeforeDamageIsShownAndMarked) {
  const std::string whole = test::SyntheticScene::bytes({500, 500, 500});
  open(folder_.write("cut.rscap", whole.substr(0, whole.size() * 5 / 6)));
  EXPECT_EQ(document().report().counts.frames, 2U);
  EXPECT_THAT(textIn(find("Status")), HasSubstr("Incomplete"));
  EXPECT_THAT(textIn(window_), HasSubstr("The capture is incomplete"));
}

TEST_F(WindowTest, LoadingCanBeCancelledAndTriedAgain) {
  window_.open({{pathToQString(scene())}});
  click("Cancel");
  EXPECT_FALSE(document().hasSnapshot());
  EXPECT_THAT(textIn(window_), HasSubstr("cancelled"));
  click("Try again");
  EXPECT_EQ(document().report().counts.frames, 3U);
}

TEST_F(WindowTest, TheFirstFramesShowWhileTheRestLoads) {
  Document early({{pathToQString(scene())}}, nullptr, std::chrono::milliseconds(0));
  std::vector<std::pair<bool, std::size_t>> seen;
  QObject::connect(&early, &Document::changed,
                   [&] { seen.emplace_back(early.snapshot().partial, early.report().frames.size()); });
  finishJobs();
  ASSERT_GE(seen.size(), 2U);
  EXPECT_EQ(seen.front(), std::pair(true, std::size_t{1}));
  EXPECT_EQ(seen.back(), std::pair(false, std::size_t{3}));
}

TEST_F(WindowTest, AReplacedFileIsReadAgain) {
  const auto path = folder_.write("frame.txt", "DRAW_INDEX_AUTO\nDRAW_INDEX_AUTO\n");
  open(path, "timeline");
  document().select({.event = 1});
  std::filesystem::rename(folder_.write("next.txt", "DRAW_INDEX_AUTO\n"), path);
  EXPECT_TRUE(QTest::qWaitFor([&] { return document().report().counts.draws == 1U; }, 60'000));
  EXPECT_FALSE(document().selection().event);
}

TEST_F(WindowTest, ModelSettingsChangeTheVerdict) {
  open(sample("example-starved.gfx9.txt"));
  click("Model settings…");
  find<QSpinBox>("Retire latency").setValue(100);
  click("OK");
  EXPECT_THAT(textIn(find("Verdict")), HasSubstr("harmless"));
  EXPECT_TRUE(find("Model settings (changed)…").isEnabled());
}

TEST_F(WindowTest, TheTimeUnitAndTheDetailsPanelAreKeptForTheNextWindow) {
  open(sample("example-starved.gfx9.txt"), "timeline");
  press(Qt::Key_T, Qt::ControlModifier);
  EXPECT_THAT(details(), HasSubstr("198,800 cycles"));
  press(Qt::Key_D, Qt::ControlModifier);

  MainWindow next;
  next.show();
  CapturePage& page = next.open(document().source());
  page.showPane(paneIndex("timeline"));
  finishJobs();
  EXPECT_EQ(page.document().timeUnit(), timeline::TimeUnit::kCycles);
  EXPECT_FALSE(page.findChild<QTextBrowser*>()->isVisible());
}

TEST_F(WindowTest, AChangeOfThemeReachesChartsAndPanesThatAreAlreadyOpen) {
  const auto path = scene();
  open(path, "timeline");
  open(path, "overview");
  applyTheme(ThemeChoice::kDark);
  for (const char* pane : {"overview", "timeline"}) {
    open(path, pane);
    const QImage image = window_.grab().toImage();
    int white = 0;
    for (int y = 0; y < image.height(); y += 20) {
      for (int x = 0; x < image.width(); x += 20) {
        white += image.pixelColor(x, y).lightness() > 240 ? 1 : 0;
      }
    }
    EXPECT_LT(white, 10) << pane;
  }
  applyTheme(ThemeChoice::kLight);
}

TEST_F(WindowTest, TheSizeIsKeptForTheNextWindow) {
  window_.resize(700, 500);
  press(Qt::Key_Q, Qt::ControlModifier);
  MainWindow next;
  next.restoreLayout();
  EXPECT_EQ(next.size(), QSize(700, 500));
}

TEST_F(WindowTest, TheShortcutSheetListsTheMenusKeys) {
  press(Qt::Key_F1);
  EXPECT_THAT(find<QTextBrowser>("Keyboard shortcuts").toPlainText().toStdString(), HasSubstr("Ctrl+O"));
}

TEST_F(WindowTest, APaneThatACaptureCannotFillSaysWhichRecordingWould) {
  const auto one_draw = folder_.write("one.txt", "DRAW_INDEX_AUTO\n");
  const auto no_draw = folder_.write("none.txt", "SET_CONTEXT_REG CB_TARGET_MASK=1\n");
  const auto no_wave = folder_.write("trace", test::StreamBuilder(sqtt::Generation::kGfx12).dispatch().build());
  const std::tuple<std::filesystem::path, const char*, const char*> cases[] = {
      {one_draw, "rolls", "No context rolls"},
      {one_draw, "compute", "No submissions were timed"},
      {one_draw, "waves", "No thread trace"},
      {no_draw, "timeline", "This capture holds no draws"},
      {no_draw, "events", "This capture holds no draws"},
      {no_wave, "waves", "No shader ran"},
      {sample("wave-tiled.rscap"), "timeline", "No draws with times"},
      {sample("wave-tiled.rscap"), "races", "No races or faults to list"},
      {sample("wave-tiled.rscap"), "what-if", "Context state is unknown"}};
  for (const auto& [path, pane, lack] : cases) {
    open(path, pane);
    EXPECT_THAT(textIn(find<QScrollArea>("Absent panes")), testing::StartsWith(lack)) << pane;
  }
}

TEST_F(WindowTest, TheListHoldsOnlyThePanesThatACaptureFills) {
  open(sample("wave-tiled.rscap"));
  auto& list = find<QListWidget>("Panes");
  QStringList rows;
  for (int row = 0; row < list.count(); ++row) {
    rows << (list.isRowHidden(row) ? "" : list.item(row)->text());
  }
  rows.removeAll("");
  EXPECT_THAT(rows.join(',').toStdString(),
              testing::MatchesRegex("Summary,Overview,Work,Events,Compute,Capture,.*,Absent,[0-9]+ panes"));
  list.setFocus();
  press(Qt::Key_Down);
  EXPECT_EQ(paneInFront(), "events");
  click(*list.viewport(), list.visualItemRect(list.item(list.count() - 1)).center());
  EXPECT_THAT(textIn(window_), HasSubstr("virtual Radeon"));
}

TEST_F(WindowTest, APaneStepsAsideWhenAReloadEmptiesItAndComesBack) {
  const std::string rolling = "DRAW_INDEX_AUTO\nSET_CONTEXT_REG CB_TARGET_MASK=1\nDRAW_INDEX_AUTO\n";
  for (const char* pane : {"timeline", "rolls", "state", "events"}) {
    open(folder_.write("frame.txt", rolling), pane);
    for (const std::string& listing : {std::string("SET_CONTEXT_REG CB_TARGET_MASK=1\n"), rolling}) {
      folder_.write("frame.txt", listing);
      document().reload();
      finishJobs();
      EXPECT_EQ(textIn(window_).find("Absent panes") == std::string::npos, listing == rolling) << pane;
    }
  }
}

TEST_F(WindowTest, SettingsAreStoredAsPlainText) {
  const QStringList traces{pathToQString(folder_.write("a, b.att", "")), pathToQString(folder_.write("c.att", ""))};
  rememberCapture(traces);
  open(scene());
  press(Qt::Key_T, Qt::ControlModifier);
  QSettings settings;
  settings.sync();
  const std::string text = test::readFile(toPath(settings.fileName()));
  EXPECT_THAT(text, HasSubstr("timeUnit=cycles\n"));
  EXPECT_THAT(text, HasSubstr("scène 1.rscap"));
  EXPECT_THAT(text, Not(HasSubstr("=@")));
  EXPECT_EQ(recentCaptures(), QList<QStringList>({document().source().paths, traces}));
}

TEST_F(WindowTest, ARunChosenDuringAReloadThatIsStoppedStillApplies) {
  open(scene());
  document().reload();
  document().setRun(rollscope::Run::kHeavy);
  click("Stop");
  EXPECT_EQ(document().snapshot().run, rollscope::Run::kHeavy);
  EXPECT_THAT(textIn(find("Status")), HasSubstr("may have changed"));
}

}  // namespace
}  // namespace rollscope::ui
