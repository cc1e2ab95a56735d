#include <QAbstractItemView>
#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QTimer>
#include <tuple>

#include "tests/support/command.h"
#include "tests/support/read_back.h"
#include "tests/support/tables.h"
#include "tests/ui/shell/window_fixture.h"

namespace rollscope::ui {
namespace {

class SavingTest : public WindowTest {
 protected:
  // Triggers the action of `owner` with this text and names `path` in the dialog. Gives the complaint, if any.
  static std::string save(const QWidget& owner, const QString& text, const std::filesystem::path& path) {
    QString complaint;
    QTimer user;
    QObject::connect(&user, &QTimer::timeout, [&] {
      if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
        complaint = box->text();
        box->accept();
      } else if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
        dialog->setOption(QFileDialog::DontConfirmOverwrite);
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(pathToQString(path));
        static_cast<QDialog*>(dialog)->accept();
      }
    });
    user.start(0);
    for (QAction* action : owner.findChildren<QAction*>()) {
      if (action->text() == text) {
        action->trigger();
      }
    }
    for (QAbstractButton* button : owner.findChildren<QAbstractButton*>()) {
      if (button->text() == text) {
        button->click();
      }
    }
    finishJobs();
    return complaint.toStdString();
  }

  std::string savePicture(const std::filesystem::path& path) const {
    return save(window_, "&Save the view as a picture…", path);
  }
  std::string saveTable(const QString& name, const std::filesystem::path& path) const {
    return save(find<QAbstractItemView>(name), "Save as CSV…", path);
  }
};

TEST_F(SavingTest, ANameWithNoEndingGetsOne) {
  open(scene(), "rolls");
  EXPECT_EQ(savePicture(folder_ / "view"), "");
  EXPECT_FALSE(QImage(pathToQString(folder_ / "view.png")).isNull());
  EXPECT_EQ(saveTable("Causes of rolls", folder_ / "causes"), "");
  EXPECT_THAT(test::readFile(folder_ / "causes.csv"), HasSubstr("depthCompareOp"));
}

TEST_F(SavingTest, ASavedTableIsTheCommandLinesWhateverTheTimeUnit) {
  open(scene(), "rolls");
  press(Qt::Key_T, Qt::ControlModifier);
  EXPECT_EQ(saveTable("Causes of rolls", folder_ / "saved.csv"), "");
  EXPECT_EQ(test::readFile(folder_ / "saved.csv"), test::csvOf("habits", document().capture()));

  open(scene(), "events");
  click("All");
  EXPECT_EQ(saveTable("Events", folder_ / "saved.csv"), "");
  auto saved = test::csvRecords(test::readFile(folder_ / "saved.csv"));
  for (auto& record : saved) {
    ASSERT_EQ(record.erase("submit") + record.erase("cost_ns"), 2U);
  }
  EXPECT_TRUE(saved == test::csvRecords(test::csvOf("events", document().capture())));
}

TEST_F(SavingTest, EachExportIsTheCommandLinesForTheSameScope) {
  const std::filesystem::path capture = scene();
  open(capture);
  document().setScope({.frames = Scope::Frames{2, 2}});
  finishJobs();
  const auto export_as = [this](const QString& format, const std::filesystem::path& path) {
    press(Qt::Key_E, Qt::ControlModifier);
    auto& formats = find<QComboBox>("Format");
    formats.setCurrentIndex(formats.findData(format));
    save(*formats.window(), "&Export…", path);
    window_.activateWindow();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&window_));
  };
  for (const std::string format : {"html", "csv", "jsonl", "perfetto", "rscap", "sarif", "json"}) {
    export_as(toQString(format), folder_ / ("out." + format));
    const auto wanted = format == "json"
                            ? test::runRollscope({"report", "--json", capture, "--frames", "2"})
                            : test::runRollscope({"export", capture, "--frames", "2", "--to", format, "-o", "-"});
    EXPECT_TRUE(test::readFile(folder_ / ("out." + format)) == wanted.out && !wanted.out.empty()) << format;
  }
  export_as("rscap", capture);
  EXPECT_THAT(textIn(*find("Format").window()), HasSubstr("this is an input"));
}

TEST_F(SavingTest, NothingIsWrittenOverAnyOpenCapture) {
  const std::string listing = "DRAW_INDEX_AUTO\nSET_CONTEXT_REG CB_TARGET_MASK=1\nDRAW_INDEX_AUTO\n";
  const std::filesystem::path paths[] = {folder_.write("behind.txt", listing), folder_.write("in front.txt", listing)};
  open(paths[0]);
  for (const auto& [pane, table] : {std::pair("rolls", "Causes of rolls"), std::pair("events", "Events"),
                                    std::pair("state", "State in force"), std::pair("compare", "Changes")}) {
    open(paths[1], pane);
    for (const std::filesystem::path& path : paths) {
      EXPECT_THAT(saveTable(table, path), HasSubstr("this is an input")) << pane;
    }
  }
  for (const std::filesystem::path& path : paths) {
    EXPECT_THAT(savePicture(path), HasSubstr("this is an input"));
    EXPECT_EQ(test::readFile(path), listing);
  }
}

}  // namespace
}  // namespace rollscope::ui
