#include "ui/panes/compute/workgroup_panel.h"

#include <gmock/gmock.h>
#include <qtestmouse.h>

#include <QPushButton>

#include "tests/support/files.h"
#include "ui/panes/compute/compute_pane.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {
namespace {

using testing::HasSubstr;

class WorkgroupPanelTest : public testing::Test {
 protected:
  WorkgroupPanelTest() {
    finishJobs();
    pane_.resize(1000, 700);
    pane_.show();
    finishJobs();
  }

  template <typename Widget>
  Widget& find(const QString& name) const {
    for (QWidget* widget : pane_.findChildren<QWidget*>()) {
      if (widget->accessibleName() == name && widget->isVisible()) {
        return dynamic_cast<Widget&>(*widget);
      }
    }
    throw std::runtime_error(name.toStdString() + " is not in sight");
  }

  TimelineView& view() const { return find<TimelineView>("Workgroup timeline"); }
  const WorkgroupTrack& track() const { return dynamic_cast<const WorkgroupTrack&>(*view().tracks().at(0)); }

  Document document_{{{pathToQString(test::sourcePath("resources/samples/wave-shader-loop-races.rscap"))}}};
  ComputePane pane_{document_};
};

TEST_F(WorkgroupPanelTest, LinksEachWorkgroupToItsNeighbour) {
  EXPECT_EQ(find<QLabel>("Race verdict").text(), "Race between workgroups on 120 words");
  EXPECT_EQ(track().rowCount(), 16);
  EXPECT_EQ(track().links().size(), 15U);
  for (const auto& [first, second] : track().links()) {
    EXPECT_EQ(second, first + 1);
  }
}

TEST_F(WorkgroupPanelTest, AClickOnAWorkgroupTellsItsRaces) {
  const QPointF point = view().position({&track(), 3, track().extent().middle()}).value_or(QPointF());
  QTest::mouseClick(&view(), Qt::LeftButton, {}, point.toPoint());
  ASSERT_TRUE(document_.selection().details);
  EXPECT_THAT(document_.selection().details().html().toStdString(),
              HasSubstr("workgroups 3 and 4 race on bytes 2040 to 2055"));
}

TEST_F(WorkgroupPanelTest, FollowsAndMovesTheSelection) {
  const WorkgroupPanel& panel = *pane_.findChild<WorkgroupPanel*>();
  const EventIndex first = document_.report().find("workgroup-race")->events.at(0);
  document_.select({.event = first});
  finishJobs();
  EXPECT_EQ(panel.shownEvent(), first);
  find<QPushButton>("Next dispatch").click();
  finishJobs();
  EXPECT_EQ(panel.shownEvent(), document_.report().find("workgroup-race")->events.at(1));
  EXPECT_EQ(document_.selection().event, panel.shownEvent());
}

TEST_F(WorkgroupPanelTest, TheStripLinesUpWithThePlot) {
  auto& strip = find<ConflictStrip>("Races along the buffer");
  const auto& plot = dynamic_cast<const PlotCard&>(*strip.parentWidget());
  const double seam_share = (255.5 - plot.visibleSpan().from) / plot.visibleSpan().length();
  const double seam_x = plot.plotPixels().from + seam_share * plot.plotPixels().length() - strip.x();
  const QImage image = strip.grab().toImage();
  const auto color_at = [&](double x) { return image.pixelColor(static_cast<int>(x), image.height() - 6); };
  EXPECT_EQ(color_at(seam_x), theme().tone(Tone::kCritical));
  EXPECT_EQ(color_at(seam_x + 12), withinGroupColor());
}

}  // namespace
}  // namespace rollscope::ui
