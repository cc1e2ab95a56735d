#include "ui/panes/compute/races_pane.h"

#include <gmock/gmock.h>

#include <QPlainTextEdit>
#include <QTest>

#include "tests/support/files.h"
#include "ui/panes/compute/race_map_view.h"
#include "ui/tables/table_widget.h"

namespace rollscope::ui {
namespace {

TEST(RacesPane, ListsTheSeamsByElementAndMapsTheChosenOne) {
  Document document({{pathToQString(test::sourcePath("resources/samples/wave-shader-loop-races.rscap"))}});
  ASSERT_TRUE(QTest::qWaitFor([&] { return document.state() == Document::State::kReady; }, 60'000));
  RacesPane pane(document);
  pane.show();
  TableGrid& grid = pane.findChild<TableWidget*>()->grid();
  ASSERT_TRUE(QTest::qWaitFor([&] { return grid.model()->rowCount() > 30; }, 60'000));
  EXPECT_EQ(grid.model()->index(1, 2).data().toString(), "elements 127 to 128");

  grid.setCurrentIndex(grid.model()->index(1, 0));
  const races::RaceMap& map = dynamic_cast<RaceMapView&>(*pane.findChild<QWidget*>("race_map")).map();
  EXPECT_EQ(map.groups.size(), 16U);
  std::vector<std::size_t> chosen;
  for (const races::RaceMap::Mark& mark : map.marks) {
    if (mark.is_chosen) {
      chosen.push_back(mark.lane);
      EXPECT_DOUBLE_EQ(mark.from, 127.0 / 1024);
    }
  }
  EXPECT_THAT(chosen, testing::ElementsAre(1, 2));
  EXPECT_THAT(pane.findChild<QPlainTextEdit*>()->toPlainText().toStdString(), testing::HasSubstr("Record it again"));
  EXPECT_EQ(pane.findChild<QWidget*>("race_map")->width(), pane.width());
}

}  // namespace
}  // namespace rollscope::ui
