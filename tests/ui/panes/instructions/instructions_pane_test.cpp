#include "ui/panes/instructions/instructions_pane.h"

#include <gmock/gmock.h>
#include <qtestkeyboard.h>
#include <qtestmouse.h>

#include <QLabel>
#include <algorithm>

#include "tests/support/files.h"
#include "tests/support/trace/sum_trace.h"
#include "ui/panes/shaders/isa_view.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {
namespace {

using testing::HasSubstr;

class SumInstructionsPane : public testing::Test {
 protected:
  void SetUp() override {
    pane.resize(1400, 900);
    pane.show();
    finishJobs();
  }

  void addCode() {
    document.setCodeObjects({pathToQString(test::sourcePath("tests/fixtures/code/sum.co"))});
    finishJobs();
  }

  IsaView& view() const { return *pane.findChild<IsaView*>(); }

  std::string cell(std::size_t row, const QString& title) const {
    const QAbstractItemModel& model = *view().model();
    int column = 0;
    while (column < model.columnCount() && model.headerData(column, Qt::Horizontal).toString().trimmed() != title) {
      ++column;
    }
    return model.index(static_cast<int>(row), column).data().toString().toStdString();
  }
  std::string current(const QString& title) const { return cell(view().currentLine().value_or(0), title); }

  bool says(const QString& words) const {
    const auto labels = pane.findChildren<QLabel*>();
    return std::any_of(labels.begin(), labels.end(),
                       [&](const QLabel* each) { return each->isVisible() && each->text().contains(words); });
  }

  test::TempFolder folder;
  Document document{Source{{pathToQString(folder.write("sum.att", test::sumTrace().build()))}}};
  InstructionsPane pane{document};
};

TEST_F(SumInstructionsPane, AsksForCodeAndThenOpensOnTheHottestWait) {
  EXPECT_TRUE(says("The trace holds no code"));
  addCode();
  EXPECT_TRUE(says("Memory waits bound it"));
  EXPECT_EQ(current("Address") + " " + current("Hits") + " " + current("Latency"), "0x1658 15 1,530");
  EXPECT_THAT(current("Source"), HasSubstr("sum.cl:9"));
  ASSERT_EQ(view().arrows().size(), 1);
  EXPECT_EQ(cell(view().arrows()[0].to, "Address"), "0x1638");
  const std::size_t branch = view().currentLine().value_or(0) + 2;
  EXPECT_THAT(view().marks(), testing::Contains(branch - 2));
  EXPECT_EQ(cell(branch, "Taken"), "80%");
  // The block for no turns at all never ran.
  EXPECT_EQ(cell(branch + 4, "Address"), "0x1668");
  EXPECT_TRUE(view().isRowHidden(static_cast<int>(branch + 4)));
  view().goToLine(branch);
  QTest::keyClick(&view(), Qt::Key_Return);
  EXPECT_EQ(current("Code"), "L1638:");
}

TEST_F(SumInstructionsPane, OneWaveHasItsOwnFiguresAndTimeline) {
  addCode();
  document.select({.wave = &document.capture().trace->engines[0].stream.waves[1]});
  EXPECT_EQ(current("Hits"), "5");
  for (QWidget* each : pane.findChildren<QWidget*>()) {
    if (each->accessibleName() == "Waves by their length") {
      QTest::keyClick(each, Qt::Key_Right);
    }
  }
  EXPECT_EQ(current("Hits"), "6");

  auto& timeline = *pane.findChild<TimelineView*>();
  ASSERT_TRUE(timeline.isVisible());
  view().goToLine(0);
  finishJobs();
  QTest::mouseClick(&timeline, Qt::LeftButton, {},
                    timeline.position({timeline.tracks().back().get(), 0, 80}).value_or(QPointF()).toPoint());
  EXPECT_EQ(current("Address"), "0x1658");
}

}  // namespace
}  // namespace rollscope::ui
