#include "ui/panes/compute/compute_pane.h"

#include <qtestmouse.h>
#include <qtestsupport_core.h>

#include <QAbstractSeries>
#include <QPushButton>
#include <cmath>

#include "tests/support/files.h"
#include "tests/support/measured_frames.h"
#include "ui/panes/compute/plot_card.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {
namespace {

using compute::Plot;
using compute::ResultCheck;
using test::attached;
using testing::HasSubstr;

class ComputePaneTest : public testing::Test {
 protected:
  void open(std::string_view contents) {
    document_.emplace(Source{{pathToQString(folder_.write("frames.gfx9", contents))}});
    pane_.emplace(*document_);
    pane_->resize(980, 620);
    pane_->show();
    finishJobs();
  }

  void open(const test::MeasuredFrames& frames) {
    open(test::nativeFile([&](rscap::RecordSink& sink) { frames.write(sink); }));
    showFrame(0);
  }

  // Two frames with a peak that moves from x = 2 to x = 6; the second is wrong.
  void openTwoFrames() {
    const auto peak = [](const char* chart, std::size_t x) {
      Plot plot{.chart = chart, .series = "<b>real</b>", .values = std::vector<float>(20)};
      plot.values[x] = 1;
      return attached(plot);
    };
    open({.scripts = {"S" + test::repeated("a|", 9) + "bb", "SaSaSa"},
          .extensions = {{peak("Wave", 2), peak("Error", 2), attached(ResultCheck{"sum", 0, 1})},
                         {peak("Wave", 6), peak("Error", 6), attached(ResultCheck{"sum", 2, 1})}}});
  }

  void showFrame(int index) {
    document_->select({.frame = index});
    finishJobs();
  }

  std::string text() const {
    QString all;
    for (const QLabel* label : pane_->findChildren<QLabel*>()) {
      all += label->isVisible() ? label->text() + '\n' : QString();
    }
    return all.toStdString();
  }

  TimelineView& view() const { return *pane_->findChild<TimelineView*>(); }
  PlotCard& plot(int index) const { return *pane_->findChildren<PlotCard*>().at(index); }

  void clickTrack(const QString& title, Time time) {
    for (const auto& track : Tracks(view().tracks())) {
      if (track->title == title) {
        QTest::mouseClick(&view(), Qt::LeftButton, {}, view().position({track.get(), 0, time}).value().toPoint());
      }
    }
    finishJobs();
  }

  test::TempFolder folder_;
  std::optional<Document> document_;
  std::optional<ComputePane> pane_;
};

TEST_F(ComputePaneTest, AnotherFrameMovesTheFiguresTheVerdictAndThePlots) {
  openTwoFrames();
  EXPECT_THAT(text(), testing::AllOf(HasSubstr("Correct"), HasSubstr("11 dispatches"), HasSubstr("9 × a"),
                                     HasSubstr("16 workgroups of 8 × 8 threads")));
  showFrame(1);
  EXPECT_THAT(text(), testing::AllOf(HasSubstr("Wrong result"), HasSubstr("3 submits"), HasSubstr("3 × a")));
  EXPECT_EQ(plot(0).chart().curves.at(0).values.at(6), 1);
}

TEST_F(ComputePaneTest, PlayingStepsThroughTheFramesAndStartsOver) {
  openTwoFrames();
  for (QPushButton* button : pane_->findChildren<QPushButton*>()) {
    if (button->text() == "Play") {
      button->click();
    }
  }
  EXPECT_TRUE(QTest::qWaitFor([&] { return document_->currentFrame() == 1; }, 60'000));
  EXPECT_TRUE(QTest::qWaitFor([&] { return document_->currentFrame() == 0; }, 60'000));
}

TEST_F(ComputePaneTest, ClicksSelectADispatchAFoldOrAGap) {
  openTwoFrames();
  clickTrack("Dispatches", 9500);
  EXPECT_EQ(document_->selection().event, 2);
  clickTrack("Repeats", 35'000);
  EXPECT_THAT(text(), HasSubstr("2 × b"));
  clickTrack("Idle", 2500);
  EXPECT_THAT(document_->selection().details().html().toStdString(), HasSubstr("Idle before submit 0"));
}

TEST_F(ComputePaneTest, AnEventChosenElsewhereIsShownInItsFrame) {
  openTwoFrames();
  document_->select({.event = 21});
  finishJobs();
  ASSERT_EQ(view().highlights().size(), 1);
  EXPECT_EQ(view().highlights()[0].range, (TimeRange{13'000, 16'000}));
}

TEST_F(ComputePaneTest, PlotsOpenOnTheirLivelyPartAndZoomTogether) {
  openTwoFrames();
  showFrame(1);
  EXPECT_EQ(plot(1).visibleSpan(), (PlotCard::Span{1, 7}));
  QTest::mouseDClick(plot(1).findChild<QChartView*>()->viewport(), Qt::LeftButton);
  EXPECT_EQ(plot(0).visibleSpan(), (PlotCard::Span{0, 19}));
}

TEST_F(ComputePaneTest, ASeriesNameStaysText) {
  openTwoFrames();
  EXPECT_EQ(plot(0).findChild<QChartView*>()->chart()->series().at(0)->name().toStdString(), "&lt;b&gt;real&lt;/b&gt;");
}

TEST_F(ComputePaneTest, PaintsPlotsOfAnyValues) {
  open({.scripts = {"Sa"},
        .extensions = {{attached(Plot{.chart = "huge", .values = {-3e38F, 3e38F, HUGE_VALF}}),
                        attached(Plot{.chart = "tiny", .x_step = 1e-300, .values = {1e-40F, 2e-40F}}),
                        attached(Plot{.chart = "one", .x_first = 1e300, .values = {std::nanf("")}}),
                        attached(Plot{.chart = "backwards", .x_step = -1, .values = {1, 1.0000001F}})}}});
  EXPECT_EQ(pane_->findChildren<PlotCard*>().size(), 4);
  EXPECT_FALSE(pane_->grab().isNull());
}

TEST_F(ComputePaneTest, EqualDurationsNeedNoHistogram) {
  open({.scripts = {"S" + test::repeated("a|", 9)}});
  EXPECT_THAT(text(), HasSubstr("Each took the same time."));
  EXPECT_FALSE(pane_->findChild<QChartView*>()->isVisible());
}

}  // namespace
}  // namespace rollscope::ui
