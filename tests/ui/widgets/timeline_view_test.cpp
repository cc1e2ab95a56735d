#include "ui/widgets/timeline/timeline_view.h"

#include <gtest/gtest.h>
#include <qtestkeyboard.h>
#include <qtestmouse.h>

#include "ui/theme/theme.h"
#include "ui/widgets/timeline/counter_track.h"
#include "ui/widgets/timeline/interval_track.h"

namespace rollscope::ui {
namespace {

constexpr Time kCaptureEnd = 1'000'000'000;
constexpr TimeRange kTinyStall{700'000'000, 700'000'001};

// Ten bars, each filling the first half of its tenth of the capture, above one very short stall.
class TimelineViewTest : public testing::Test {
 protected:
  TimelineViewTest() {
    timeline::Lane bars;
    for (ItemId id = 0; id < 10; ++id) {
      bars.append({id * kCaptureEnd / 10, id * kCaptureEnd / 10 + kCaptureEnd / 20}, id);
    }
    timeline::Lane stalls;
    stalls.append(kTinyStall, 99);
    bars_ = std::make_shared<IntervalTrack>("Bars", std::make_shared<timeline::LaneStack>(bars));
    bars_->noun = "bar";
    bars_->label = [](ItemId id) { return QString("<b>%1</b>").arg(id); };
    stalls_ = std::make_shared<IntervalTrack>("Stalls", std::make_shared<timeline::LaneStack>(stalls));
    stalls_->hatched = true;
    stalls_->swatch = [] { return theme().stall; };
    view_.axis().setExtent({0, kCaptureEnd}, timeline::TickRate::nanoseconds());
    view_.setTracks({bars_, heading_, stalls_});
    view_.resize(1000, 300);
    view_.show();
    QObject::connect(&view_, &TimelineView::itemSelected, [this](const TrackItem& item) { selected_ = item.id; });
  }

  QPoint pointAt(const Track& track, Time time) const {
    return view_.position({&track, 0, time}).value_or(QPointF(-1, -1)).toPoint();
  }

  void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}) {
    QTest::mousePress(&view_, Qt::LeftButton, modifiers, from);
    QTest::mouseMove(&view_, to);
    QTest::mouseRelease(&view_, Qt::LeftButton, modifiers, to);
  }

  TimelineView view_;
  std::shared_ptr<IntervalTrack> bars_;
  std::shared_ptr<HeadingTrack> heading_ = std::make_shared<HeadingTrack>("More");
  std::shared_ptr<IntervalTrack> stalls_;
  std::optional<ItemId> selected_;
};

TEST_F(TimelineViewTest, AStallOfOneTickIsPaintedAndCanBeClickedWhenZoomedOut) {
  const QPoint point = pointAt(*stalls_, kTinyStall.begin);
  EXPECT_EQ(view_.grab().toImage().pixelColor(point), theme().stall);
  QTest::mouseClick(&view_, Qt::LeftButton, {}, point + QPoint(2, 0));
  EXPECT_EQ(selected_, 99U);
}

TEST_F(TimelineViewTest, ALoneSliverIsAsWideOnADenseScreen) {
  stalls_->hatched = false;
  for (const int ratio : {1, 2}) {
    QImage image(view_.size() * ratio, QImage::Format_RGB32);
    image.setDevicePixelRatio(ratio);
    view_.render(&image);
    const QPoint point = pointAt(*stalls_, kTinyStall.begin) * ratio;
    int painted = 0;
    for (int x = point.x() - 8; x < point.x() + 8; ++x) {
      painted += image.pixelColor(x, point.y()) == theme().stall ? 1 : 0;
    }
    EXPECT_EQ(painted, ratio);
  }
}

TEST_F(TimelineViewTest, TheWheelZoomsAroundTheCursor) {
  const QPoint point = pointAt(*bars_, 300'000'000);
  QWheelEvent wheel(point, point, {}, {0, 480}, {}, {}, Qt::NoScrollPhase, false);
  QCoreApplication::sendEvent(&view_, &wheel);
  EXPECT_LT(view_.axis().visible().length(), kCaptureEnd / 3);
  EXPECT_NEAR(pointAt(*bars_, 300'000'000).x(), point.x(), 2);
}

TEST_F(TimelineViewTest, DraggingPansAndStopsAtTheEnd) {
  view_.axis().setVisible({0, kCaptureEnd / 2});
  const QPoint point = pointAt(*bars_, 400'000'000);
  drag(point, point - QPoint(200, 0));
  EXPECT_NEAR(pointAt(*bars_, 400'000'000).x(), point.x() - 200, 1);
  drag(point, point - QPoint(5000, 0));
  EXPECT_EQ(view_.axis().visible(), (TimeRange{kCaptureEnd / 2, kCaptureEnd}));
  EXPECT_FALSE(selected_);
}

TEST_F(TimelineViewTest, ShiftDragMarksARangeWithTotals) {
  drag(pointAt(*bars_, 175'000'000), pointAt(*bars_, 375'000'000), Qt::ShiftModifier);
  const TimeRange marked = view_.axis().marked().value_or(TimeRange{});
  EXPECT_EQ(bars_->total(marked, view_.axis().format()).toStdString(), "2 bars, 100 ms (50%)");
}

TEST_F(TimelineViewTest, KeysAloneZoomPanAndSelect) {
  QTest::keyClicks(&view_, "wwww");
  const TimeRange zoomed = view_.axis().visible();
  EXPECT_LT(zoomed.length(), kCaptureEnd / 3);
  QTest::keyClicks(&view_, "d");
  EXPECT_GT(view_.axis().visible().begin, zoomed.begin);
  QTest::keyClick(&view_, Qt::Key_Home);
  QTest::keyClick(&view_, Qt::Key_Right);
  QTest::keyClick(&view_, Qt::Key_Right);
  EXPECT_EQ(selected_, 1U);
  QTest::keyClick(&view_, Qt::Key_Down);
  EXPECT_EQ(selected_, 99U);
  EXPECT_TRUE(view_.axis().visible().contains(kTinyStall.begin));
}

TEST_F(TimelineViewTest, ViewsOnOneAxisMoveTogether) {
  TimelineView other(view_.sharedAxis());
  QTest::keyClicks(&other, "w");
  EXPECT_LT(view_.axis().visible().length(), kCaptureEnd);
}

TEST_F(TimelineViewTest, AHeadingFoldsTheTracksBelowIt) {
  QTest::mouseClick(&view_, Qt::LeftButton, {}, pointAt(*heading_, kCaptureEnd / 2));
  EXPECT_FALSE(view_.position({stalls_.get(), 0, 0}));
  EXPECT_TRUE(view_.position({bars_.get(), 0, 0}));
}

TEST_F(TimelineViewTest, MarkupInALabelStaysTextInItsTooltip) {
  const TrackArea area{timeline::Scale({0, kCaptureEnd}, 1000), 24};
  EXPECT_TRUE(bars_->tooltip(area, {110, 10}).html().contains("&lt;b&gt;1&lt;/b&gt;"));
}

TEST_F(TimelineViewTest, CountersStackFromTheBottom) {
  const auto series = [](Time end, QColor color) {
    auto counter = std::make_shared<timeline::Counter>(timeline::Counter::ofIntervals({0}, {end}));
    return CounterSeries{"series", counter, [color] { return color; }};
  };
  const auto track = std::make_shared<CounterTrack>(
      "Waves", std::vector{series(kCaptureEnd / 2, Qt::red), series(kCaptureEnd, Qt::blue)}, 2);
  view_.setTracks({track});
  const QImage image = view_.grab().toImage();
  const QPoint up(0, -12);
  EXPECT_EQ(image.pixelColor(pointAt(*track, 250'000'000) - up), QColor(Qt::red));
  EXPECT_EQ(image.pixelColor(pointAt(*track, 250'000'000) + up), QColor(Qt::blue));
  EXPECT_EQ(image.pixelColor(pointAt(*track, 750'000'000) - up), QColor(Qt::blue));
  EXPECT_EQ(image.pixelColor(pointAt(*track, 750'000'000) + up), theme().surface);
}

}  // namespace
}  // namespace rollscope::ui
