#include "ui/panes/shaders/isa_view.h"

#include <gmock/gmock.h>
#include <qtestkeyboard.h>

namespace rollscope::ui {
namespace {

constexpr const char* kLoopListing = R"(BB0:
	s_load_dwordx4 s[4:7], s[2:3], 0x0 ; f4080101 fa000000
	s_cbranch_execz BB10               ; bf880003

BB1:
	v_add_f32_e32 v0, 1.0, v0          ; 060000f2
	s_cbranch_scc1 BB1                 ; bf85fffe
BB10
	s2: %5:s[0-1] = s_branch block:BB1
	s_branch elsewhere
)";

TEST(Listing, BranchesLeadToTheirLabelsInEitherOfMesasForms) {
  const Listing lines = parseListing(kLoopListing);
  std::vector<int> targets;
  for (const ListingLine& line : lines) {
    targets.push_back(static_cast<int>(line.target.value_or(-1)));
  }
  EXPECT_THAT(targets, testing::ElementsAre(-1, -1, 6, -1, -1, 3, -1, 3, -1));
  EXPECT_EQ(lines[1].comment, "f4080101 fa000000");
  EXPECT_EQ(lines[1].instructionClass(), IsaWord::kScalarMemory);
  EXPECT_EQ(lines[3].instructionClass(), std::nullopt);
  EXPECT_EQ(isaSpans(lines[1].code).at(2).text, "s[4:7]");
  EXPECT_EQ(isaSpans("v[").size(), 1U);
}

TEST(IsaView, KeysFollowABranchComeBackAndFoldABlock) {
  IsaView view;
  view.setListing(parseListing(kLoopListing), {});
  view.goToLine(7);
  QTest::keyClick(&view, Qt::Key_Return);
  EXPECT_EQ(view.currentLine(), 3U);
  EXPECT_EQ(view.arrows().size(), 2U);
  QTest::keyClick(&view, Qt::Key_Left);
  QTest::keyClick(&view, Qt::Key_Down);
  EXPECT_EQ(view.currentLine(), 6U);
  QTest::keyClick(&view, Qt::Key_Left);
  EXPECT_TRUE(view.isRowHidden(7));
  QTest::keyClick(&view, Qt::Key_Backspace);
  EXPECT_EQ(view.currentLine(), 7U);
  EXPECT_FALSE(view.isRowHidden(7));
}

}  // namespace
}  // namespace rollscope::ui
