#include <QLineEdit>

#include "tests/ui/shell/window_fixture.h"
#include "tests/ui/table_text.h"
#include "ui/panes/shaders/isa_view.h"
#include "ui/widgets/timeline/interval_track.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {
namespace {

TEST_F(WindowTest, AShadersCodeFollowsItsRowAndTheSelectedEventAndCanBeSearched) {
  open(test::sourcePath("tests/fixtures/scenes/scene-isa.rscap"), "shaders");
  const std::vector<ShaderUse>& shaders = document().report().shaders;
  auto& code = find<IsaView>("Shader code");
  auto& grid = find<TableGrid>("Shaders");
  press(Qt::Key_Down);
  EXPECT_EQ(grid.currentIndex().row(), 1);
  std::size_t instructions = 0;
  for (const std::size_t count : countByClass(code.listing())) {
    instructions += count;
  }
  EXPECT_EQ(instructions, shaders[1].instructions());

  document().select({.event = shaders.back().first_event + 1});
  EXPECT_EQ(shownIn(grid, grid.currentIndex().row(), "pipeline"), shaders.back().pipeline);
  find<QLineEdit>("Search the code").setFocus();
  type("S_ENDPGM");
  press(Qt::Key_Return);
  EXPECT_EQ(code.listing().at(code.currentLine().value_or(0)).code, "s_endpgm");
}

TEST_F(WindowTest, EachPassHasABarThatBecomesTheScope) {
  open(test::sourcePath("tests/fixtures/scenes/deferred-mixed.rscap"), "timeline");
  auto& view = find<TimelineView>("Context timeline");
  const auto& lane = dynamic_cast<const IntervalTrack&>(**std::find_if(
      view.tracks().begin(), view.tracks().end(), [](const auto& track) { return track->title == "Passes"; }));
  const Table passes = makeTable("passes", document().snapshot().tableSource()).value();
  ASSERT_EQ(lane.lanes().rows().at(0).size(), passes.rows);
  const TrackItem bar = lane.item(0, 1);
  const double draws = passes.cell(1, passes.columnOf("draws").value_or(0)).number().value_or(0);
  view.setHighlights({bar});
  emit view.itemSelected(bar);
  EXPECT_THAT(details(), testing::AllOf(HasSubstr("Pass 1"), HasSubstr("Draws\n" + formatCount(draws) + "\n")));
  press(Qt::Key_Return);
  EXPECT_EQ(document().scope().pass, 1U);
  EXPECT_EQ(document().report().counts.draws, draws);
}

}  // namespace
}  // namespace rollscope::ui
