#include "ui/shell/record/record_dialog.h"

#include <gmock/gmock.h>
#include <qtestsupport_core.h>

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QTimer>
#include <tuple>

#include "tests/support/files.h"
#include "ui/shell/record/record_form.h"

namespace rollscope::ui {
namespace {

constexpr int kPatienceMs = 60'000;

// Stands in for rollscope: it runs until it is asked to end, and then saves its arguments as the capture.
constexpr const char* kLauncher = R"sh(#!/bin/sh
if [ "$1" = gpus ]; then
  printf 'navi21     gfx10.3  Radeon RX 6800  supported\ngfx1201    gfx12    Radeon RX 9070  not supported\n'
  exit
fi
case "$*" in *missing*) echo "rollscope: error: cannot start <b>missing</b>" >&2; exit 2;; esac
trap 'printf "%s|" "$@" > "out é.rscap"; exit 143' TERM
case "$*" in *idle*) trap 'echo "rollscope: error: nothing was recorded" >&2; exit 143' TERM;; esac
trap 'exit 0' USR2
trap 'echo "rollscope: saved 30 frames so far to out" >&2' USR1
printf 'run'
echo "rollscope: progress: frames 1200, bytes 3400000" >&2
echo "ning $GREETING"
while :; do sleep 0.05; done
)sh";

class RecordDialogTest : public testing::Test {
 protected:
  RecordDialogTest() {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder_.path().c_str());
    const auto launcher = folder_.write("launcher", kLauncher);
    std::filesystem::permissions(launcher, std::filesystem::perms::owner_all);
    dialog_ = std::make_unique<RecordDialog>(nullptr, launcher.c_str());
    QObject::connect(dialog_.get(), &RecordDialog::recorded,
                     [this](const QString& path) { recorded_ = path.toStdString(); });
    type("folder", folder_.path().c_str());
    type("output", "out é.rscap");
    dialog_->show();
  }

  template <typename Widget>
  Widget& child(const QString& name = {}) {
    return *dialog_->findChild<Widget*>(name);
  }
  void type(const QString& field, const QString& text) { child<QLineEdit>(field).setText(text); }
  void recordAndAnswer(QMessageBox::StandardButton answer) {
    QTimer::singleShot(0, dialog_.get(), [this, answer] { child<QMessageBox>().button(answer)->click(); });
    child<QPushButton>("record").click();
  }

  void recordUntilRunning() {
    child<QPushButton>("record").click();
    ASSERT_TRUE(
        QTest::qWaitFor([&] { return child<QPlainTextEdit>().toPlainText().contains("running"); }, kPatienceMs));
  }
  bool ends() {
    return QTest::qWaitFor([&] { return child<QPushButton>("record").text() == "&Record"; }, kPatienceMs);
  }

  test::TempFolder folder_;
  std::unique_ptr<RecordDialog> dialog_;
  std::string recorded_;
};

TEST_F(RecordDialogTest, ShowsOutputLiveAndOpensTheCaptureAfterStop) {
  auto& button = child<QPushButton>("record");
  EXPECT_FALSE(button.isEnabled());
  type("program", "my game");
  type("arguments", "--level \"the docks\"");
  type("frames", "3-4");
  child<QCheckBox>("measure_work").setChecked(true);
  type("environment", "GREETING");
  EXPECT_FALSE(button.isEnabled());
  type("environment", "GREETING=\"a=b c\"");
  recordUntilRunning();
  EXPECT_TRUE(
      QTest::qWaitFor([&] { return child<QLabel>("progress").text().startsWith("1,200 frames"); }, kPatienceMs));
  EXPECT_THAT(child<QLabel>("progress").text().toStdString(), testing::HasSubstr("3.4 MB"));
  button.click();
  ASSERT_TRUE(QTest::qWaitFor([&] { return !recorded_.empty(); }, kPatienceMs));
  EXPECT_EQ(test::readFile(recorded_), "record|--progress|--virtual|navi21|--measure-work|--frames|3-4|-o|" +
                                           recorded_ + "|--|my game|--level|the docks|");
  EXPECT_FALSE(dialog_->isVisible());
  EXPECT_THAT(child<QPlainTextEdit>().toPlainText().toStdString(), testing::EndsWith("\nrunning a=b c\n"));
}

TEST_F(RecordDialogTest, CaptureSavesTheLastFramesAndTheProgramRunsOn) {
  type("program", "game");
  type("trigger", "30");
  type("frames", "3-4");
  EXPECT_FALSE(child<QPushButton>("record").isEnabled());
  type("frames", "");
  recordUntilRunning();
  child<QPushButton>("capture").click();
  EXPECT_TRUE(QTest::qWaitFor([&] { return child<QLabel>("status").text().startsWith("Saved 30"); }, kPatienceMs));
  child<QPushButton>("record").click();
  ASSERT_TRUE(QTest::qWaitFor([&] { return !recorded_.empty(); }, kPatienceMs));
  EXPECT_THAT(test::readFile(recorded_), testing::HasSubstr("|--trigger|30|"));
}

TEST_F(RecordDialogTest, NeitherDiscardingNorAnEarlyStopIsAnErrorAndBothProgramsAreRemembered) {
  for (const auto& [program, button, status] :
       {std::tuple("my game", "discard", "The recording was discarded."),
        std::tuple("idle", "record", "Stopped before anything was recorded.")}) {
    type("program", program);
    type("arguments", button);
    recordUntilRunning();
    child<QPushButton>(button).click();
    ASSERT_TRUE(ends());
    EXPECT_EQ(child<QLabel>("status").text().toStdString(), status);
    EXPECT_FALSE(std::filesystem::exists(folder_ / "out é.rscap"));
  }
  RecordForm next;
  EXPECT_EQ(next.commandArguments("x").last(), "record");
  QMenu& recent = *next.findChild<QMenu*>();
  emit recent.aboutToShow();
  recent.actions().at(1)->trigger();
  EXPECT_THAT(next.commandArguments("x").join(' ').toStdString(), testing::EndsWith("my game discard"));
}

TEST_F(RecordDialogTest, AFailureStaysOpenWithItsCauseAndOpensNoOlderCapture) {
  folder_.write("out é.rscap", "old");
  type("program", "missing");
  recordAndAnswer(QMessageBox::Yes);
  ASSERT_TRUE(QTest::qWaitFor([&] { return child<QLabel>("status").text().startsWith("Cannot"); }, kPatienceMs));
  EXPECT_EQ(child<QLabel>("status").text().toStdString(), "Cannot start <b>missing</b>.");
  EXPECT_EQ(recorded_, "");
  EXPECT_TRUE(dialog_->isVisible());
}

TEST_F(RecordDialogTest, PicturesAreAskedForOnlyWithTheRunThatTakesThem) {
  child<QCheckBox>("pictures").setChecked(true);
  for (const bool measured : {false, true}) {
    child<QCheckBox>("measure_work").setChecked(measured);
    EXPECT_EQ(child<QCheckBox>("pictures").isEnabled(), measured);
    EXPECT_EQ(child<RecordForm>().commandArguments("x").contains("--pictures"), measured);
  }
}

TEST_F(RecordDialogTest, ReplacesNoCaptureUnasked) {
  folder_.write("out é.rscap", "old");
  type("program", "my game");
  recordAndAnswer(QMessageBox::Cancel);
  EXPECT_EQ(child<QPlainTextEdit>().toPlainText().toStdString(), "");
  EXPECT_EQ(child<QPushButton>("record").text().toStdString(), "&Record");
}

TEST_F(RecordDialogTest, OffersOnlyTheGpusThatMesaSupports) {
  auto& gpus = child<QComboBox>("gpu");
  ASSERT_TRUE(QTest::qWaitFor([&] { return gpus.count() == 3; }, kPatienceMs));
  EXPECT_EQ(gpus.currentData().toString().toStdString(), "navi21");
  EXPECT_TRUE(gpus.model()->index(1, 0).flags().testFlag(Qt::ItemIsEnabled));
  EXPECT_FALSE(gpus.model()->index(2, 0).flags().testFlag(Qt::ItemIsEnabled));
}

}  // namespace
}  // namespace rollscope::ui
