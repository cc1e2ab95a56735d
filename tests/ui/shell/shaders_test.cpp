#include <QLineEdit>

#include "tests/ui/shell/window_fixture.h"
#include "tests/ui/table_text.h"
#include "ui/panes/passes/picture_view.h"
#include "ui/panes/shaders/isa_view.h"
#include "ui/widgets/timeline/interval_track.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {
namespace {

const IntervalTrack& passLane(const TimelineView& view) {
  return dynamic_cast<const IntervalTrack&>(**std::find_if(view.tracks().begin(), view.tracks().end(),
                                                           [](const auto& track) { return track->title == "Passes"; }));
}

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

TEST_F(WindowTest, ATraceOfNoWorkPassesNoCheckAndLeadsToItsShaders) {
  open(test::sourcePath("tests/fixtures/radv/vkcube-mesa25.gfx1100.rgp.zst"));
  EXPECT_THAT(textIn(find("Verdict")), testing::AllOf(HasSubstr("5 shaders, and no timing"), Not(HasSubstr("passed"))));
  click("Show the shaders");
  EXPECT_EQ(find<TableGrid>("Shaders").table().rowCount(), 5);
}

TEST_F(WindowTest, EachPassHasABarThatBecomesTheScope) {
  open(test::sourcePath("tests/fixtures/scenes/deferred-mixed.rscap"), "timeline");
  auto& view = find<TimelineView>("Context timeline");
  const IntervalTrack& lane = passLane(view);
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

TEST_F(WindowTest, APassHasItsPictureInThePaneAndOnHover) {
  open(test::sourcePath("tests/fixtures/scenes/deferred-pictures.rscap"), "passes");
  auto& passes = find<TableGrid>("Render passes");
  const auto& view = find<PictureView>("Picture of the pass");
  passes.setCurrentIndex(passes.table().index(1, 0));
  const QImage albedo = view.picture();
  EXPECT_EQ(albedo.size(), QSize(64, 36));
  passes.setCurrentIndex(passes.table().index(3, 0));
  EXPECT_EQ(view.picture().size(), albedo.size());
  EXPECT_NE(view.picture(), albedo);

  const std::string lit = RichText().picture(view.picture()).html().toStdString();
  const std::string png = lit.substr(lit.find("base64,"), 400);
  EXPECT_THAT(find("Pass 3: Lighting").toolTip().toStdString(), HasSubstr(png));
  open(test::sourcePath("tests/fixtures/scenes/deferred-pictures.rscap"), "timeline");
  const IntervalTrack& lane = passLane(find<TimelineView>("Context timeline"));
  EXPECT_THAT(lane.describe(lane.item(0, 3), {}).html().toStdString(), HasSubstr(png));
}

TEST_F(WindowTest, ABarriersDetailsSayWhatItWaitsForAndFlushesAndForWhichImages) {
  open(test::sourcePath("tests/fixtures/scenes/deferred-pictures.rscap"), "timeline");
  document().select({.event = 0});
  finishJobs();
  EXPECT_THAT(details(), testing::AllOf(HasSubstr("end of pipe"), HasSubstr("Flushes\ndepth"),
                                        HasSubstr("shadow map (UNDEFINED to DEPTH_STENCIL_ATTACHMENT)")));
}

}  // namespace
}  // namespace rollscope::ui
