#include <QLineEdit>
#include <QTabBar>
#include <QTextBlock>

#include "tests/ui/shell/window_fixture.h"

namespace rollscope::ui {
namespace {

TEST_F(WindowTest, TwoFilesOfOneNameGoByTheFoldersThatDiffer) {
  for (const char* name : {"before/out", "after/out"}) {
    std::filesystem::create_directories(folder_ / name);
    open(folder_.write(std::string(name) + "/run.txt", "DRAW_INDEX_AUTO\n"));
  }
  const auto& tabs = find<QTabBar>("Open captures");
  EXPECT_EQ(tabs.tabText(1), "run.txt (before)");
  EXPECT_EQ(window_.windowTitle(), "run.txt (after) – Rollscope");
  press(Qt::Key_W, Qt::ControlModifier);
  EXPECT_EQ(tabs.tabText(1), "run.txt");
}

TEST_F(WindowTest, AFileThatIsGoneOrReadAgainIsNoticed) {
  const auto comes = [this](const char* notice) {
    return QTest::qWaitFor([&] { return textIn(find("Status")).find(notice) != std::string::npos; }, 60'000);
  };
  const std::filesystem::path path = folder_.write("run.txt", "DRAW_INDEX_AUTO\n");
  open(path);
  EXPECT_THAT(textIn(find("Status")), Not(HasSubstr("Reloaded")));
  std::filesystem::remove(path);
  EXPECT_TRUE(comes("File gone"));
  folder_.write("run.txt", "DRAW_INDEX_AUTO\nDRAW_INDEX_AUTO\n");
  EXPECT_TRUE(comes("Reloaded at"));
  EXPECT_THAT(textIn(find("Status")), testing::AllOf(HasSubstr("2 draws"), Not(HasSubstr("gone"))));
}

TEST_F(WindowTest, TheManualFollowsItsLinksAndSearchesAllItsPages) {
  press(Qt::Key_F1, Qt::ShiftModifier);
  auto& page = find<QTextBrowser>("Page");
  EXPECT_THAT(page.toPlainText().toStdString(), testing::StartsWith("The window"));
  emit page.anchorClicked(QUrl("model.md#what-if"));
  EXPECT_EQ(page.textCursor().block().text(), "What if");
  auto& search = find<QLineEdit>("Search the manual");
  search.setText("gfxreconstruct");
  QTest::keyClick(&search, Qt::Key_Return);
  EXPECT_EQ(page.textCursor().selectedText(), "GFXReconstruct");
}

}  // namespace
}  // namespace rollscope::ui
