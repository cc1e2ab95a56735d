#include "ui/shell/status_line.h"

#include <QAccessible>
#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QTime>
#include <utility>

#include "ui/document/event_text.h"
#include "ui/shell/model_dialog.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr int kProgressSteps = 1000;

QString captureLine(const Snapshot& snapshot) {
  const Capture& capture = *snapshot.capture;
  const Counts& counts = snapshot.report->counts;
  QStringList parts{deviceText(capture)};
  const std::pair<Count, const char*> figures[] = {
      {counts.frames, "frame"}, {counts.draws, "draw"}, {counts.dispatches, "dispatch"}, {counts.waves, "wave"}};
  for (const auto& [count, noun] : figures) {
    if (count.value_or(0) > 0) {
      parts << countText(count.value_or(0), noun);
    }
  }
  return parts.join("   ·   ");
}

// A word for the badge and a sentence to go with it, if what is shown is not the whole file as it stands.
std::pair<QString, QString> caveatOf(const Document& document) {
  if (document.onDisk() == Document::OnDisk::kGone) {
    return {"File gone", "It was removed or renamed. This is what it held."};
  }
  if (document.onDisk() == Document::OnDisk::kChanged) {
    return {"File changed", "F5 reads it again."};
  }
  if (document.state() == Document::State::kFailed) {
    return {"Out of date", "It could not be read again: " + document.error()};
  }
  if (document.snapshot().partial) {
    const bool loading = document.state() == Document::State::kLoading;
    return {loading ? "Loading" : "Stopped", "Only the first part is shown."};
  }
  if (document.state() == Document::State::kStopped) {
    return {"Stopped", "The file may have changed since this was read."};
  }
  for (const rscap::Note& note : document.capture().notes) {
    if (note.damage) {
      return {"Incomplete", toQString(note.text)};
    }
  }
  return {};
}

// A screen reader is told of a new one.
void showNotice(QLabel& badge, const QString& text) {
  const bool is_new = !text.isEmpty() && badge.text() != text;
  badge.setText(text);
  badge.setVisible(!text.isEmpty());
  if (is_new) {
    QAccessibleEvent alert(&badge, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
  }
}

}  // namespace

StatusLine::StatusLine(Document& document)
    : document_(document),
      warning_(makeBadge({}, Tone::kWarning)),
      reloaded_(makeBadge({}, Tone::kInfo)),
      summary_(new ElidedLabel({}, TextStyle::kMuted)),
      progress_(new QProgressBar),
      stop_(makeButton("Stop", ButtonStyle::kLink, [&document] { document.stopLoading(); })),
      model_(makeButton({}, ButtonStyle::kLink, [this] { showModelDialog(document_, this); })) {
  setProperty("role", "footer");
  setAccessibleName("Status");
  setFixedHeight(fontMetrics().height() + 12);
  progress_->setAccessibleName("Loading");
  progress_->setRange(0, kProgressSteps);
  progress_->setTextVisible(false);
  progress_->setFixedWidth(180);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 0, 8, 0);
  row->addWidget(warning_);
  row->addWidget(reloaded_);
  row->addWidget(summary_, 1);
  row->addWidget(progress_);
  row->addWidget(stop_);
  row->addWidget(model_);
  connect(&document, &Document::stateChanged, this, &StatusLine::refresh);
  connect(&document, &Document::changed, this, &StatusLine::refresh);
  connect(&document, &Document::progressed, this,
          [this](double done) { progress_->setValue(qRound(done * kProgressSteps)); });
  refresh();
}

void StatusLine::refresh() {
  const bool loading = document_.state() == Document::State::kLoading || document_.isAnalysing();
  progress_->setVisible(loading);
  stop_->setVisible(loading);
  model_->setVisible(!loading && document_.hasSnapshot() && document_.report().starvation);
  model_->setText(document_.snapshot().settings == ModelSettings{} ? "Model settings…" : "Model settings (changed)…");
  const auto [word, sentence] = document_.hasSnapshot() ? caveatOf(document_) : std::pair<QString, QString>();
  const bool ready = document_.state() == Document::State::kReady;
  const bool just_read = std::exchange(last_state_, document_.state()) == Document::State::kLoading && ready;
  if (just_read && std::exchange(was_read_, true)) {
    showNotice(*reloaded_, "Reloaded at " + QTime::currentTime().toString("HH:mm:ss"));
  } else if (!ready || document_.onDisk() != Document::OnDisk::kAsRead) {
    showNotice(*reloaded_, {});
  }
  showNotice(*warning_, word);
  if (document_.hasSnapshot()) {
    summary_->setText((sentence.isEmpty() ? "" : sentence + "   ·   ") + captureLine(document_.snapshot()));
  }
}

}  // namespace rollscope::ui
