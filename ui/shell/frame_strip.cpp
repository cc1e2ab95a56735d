#include "ui/shell/frame_strip.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>
#include <QToolTip>
#include <algorithm>

#include "ui/document/event_text.h"
#include "ui/document/scope_actions.h"
#include "ui/shell/go_actions.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr int kStripMarkHeight = 7;
constexpr int kStripInset = 5;
constexpr double kWidestPitch = 28;

std::size_t firstFrameFrom(const std::vector<FrameSummary>& frames, std::uint32_t number) {
  return std::partition_point(frames.begin(), frames.end(),
                              [number](const auto& each) { return each.frame < number; }) -
         frames.begin();
}

}  // namespace

FrameStrip::FrameStrip(Document& document) : document_(document) {
  setAccessibleName("Frames");
  setAccessibleDescription("The left and right arrow keys step through the frames, and Enter makes one the scope.");
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::PointingHandCursor);
  setFixedHeight(38);
  connect(&document, &Document::changed, this, qOverload<>(&QWidget::update));
  connect(&document, &Document::selectionChanged, this, qOverload<>(&QWidget::update));
}

std::size_t FrameStrip::placeOf(std::size_t in_scope) const {
  return std::min(firstFrameFrom(frames(), document_.report().frames[in_scope].frame), frames().size() - 1);
}

std::optional<std::size_t> FrameStrip::inScope(std::size_t frame) const {
  const std::vector<FrameSummary>& held = document_.report().frames;
  const std::size_t index = firstFrameFrom(held, frames()[frame].frame);
  return index < held.size() && held[index].frame == frames()[frame].frame ? std::optional(index) : std::nullopt;
}

void FrameStrip::narrowTo(std::size_t first, std::size_t last) {
  document_.setScope(
      narrowed(document_.scope(), {.frames = Scope::Frames{frames()[first].frame, frames()[last].frame}}));
}

FrameStrip::Cost FrameStrip::costOf(const FrameSummary& summary) const {
  if (document_.snapshot().whole_report->starvation) {
    const RunTotals& run = document_.snapshot().run == Run::kLight ? summary.light : summary.heavy;
    return {run.lost_cycles, run.total_cycles};
  }
  const bool measured = frames()[placeOf(document_.worstFrame())].measured_ns > 0;
  return {0, measured ? summary.measured_ns : static_cast<std::int64_t>(summary.events)};
}

std::size_t FrameStrip::barCount() const {
  return std::min<std::size_t>(frames().size(), std::max(1, width() - 2 * kStripInset));
}

double FrameStrip::pitch() const {
  return std::min(kWidestPitch, std::max(1.0, (width() - 2.0 * kStripInset) / static_cast<double>(barCount())));
}

std::size_t FrameStrip::worstOfBar(std::size_t bar) const {
  std::size_t worst = bar * frames().size() / barCount();
  for (std::size_t frame = worst + 1; frame < (bar + 1) * frames().size() / barCount(); ++frame) {
    worst = costOf(frame) > costOf(worst) ? frame : worst;
  }
  return worst;
}

std::size_t FrameStrip::frameAt(double x) const {
  return worstOfBar(std::min(static_cast<std::size_t>(std::max(0.0, x - kStripInset) / pitch()), barCount() - 1));
}

QPoint FrameStrip::pointOf(std::size_t frame) const {
  const std::size_t bar = ((frame + 1) * barCount() - 1) / frames().size();
  return {kStripInset + static_cast<int>((static_cast<double>(bar) + 0.5) * pitch()), height() / 2};
}

// A few very long frames, as while a game loads, are cut off so that they do not flatten the rest.
std::int64_t FrameStrip::fullHeightCost() const {
  std::vector<std::int64_t> totals;
  for (std::size_t bar = 0; bar < barCount(); ++bar) {
    totals.push_back(costOf(worstOfBar(bar)).total);
  }
  std::sort(totals.begin(), totals.end());
  const std::int64_t usual = totals[totals.size() * 9 / 10];
  const std::int64_t worst = document_.report().starvation ? costOf(placeOf(document_.worstFrame())).total : 0;
  return std::max<std::int64_t>({std::min(totals.back(), 2 * usual), worst, 1});
}

void FrameStrip::paintEvent(QPaintEvent* /*event*/) {
  if (!document_.hasSnapshot() || document_.report().frames.empty()) {
    return;
  }
  QPainter painter(this);
  const std::int64_t longest = fullHeightCost();
  const double floor = height() - 2;
  const double per_unit = (floor - kStripMarkHeight - 1) / static_cast<double>(longest);
  for (std::size_t bar = 0; bar < barCount(); ++bar) {
    const std::size_t frame = worstOfBar(bar);
    const int left = kStripInset + qRound(static_cast<double>(bar) * pitch());
    const int right = kStripInset + qRound(static_cast<double>(bar + 1) * pitch()) - (pitch() >= 4 ? 1 : 0);
    const auto column = [&](std::int64_t amount, const QColor& color) {
      const double tall = std::ceil(static_cast<double>(std::min(amount, longest)) * per_unit);
      painter.fillRect(QRectF(left, floor - tall, right - left, tall), color);
    };
    column(std::max<std::int64_t>(costOf(frame).total, 1), mix(theme().surface, theme().neutral, 0.18));
    const std::optional<std::size_t> held = inScope(frame);
    if (!held) {
      continue;
    }
    const FrameSummary& summary = document_.report().frames[*held];
    const Verdict verdict = summary.verdict;
    column(std::max<std::int64_t>(costOf(summary).total, 1), mix(theme().surface, theme().neutral, 0.55));
    column(costOf(summary).lost, verdict == Verdict::kOk       ? theme().idle
                                 : verdict == Verdict::kAtRisk ? theme().rainbow[1]
                                                               : theme().tone(Tone::kCritical));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  const double frame_width = std::max(pitch(), 4.0);
  painter.setPen(QPen(theme().accent, hasFocus() ? 2.5 : 1.5));
  painter.drawRoundedRect(QRectF(pointOf(placeOf(document_.currentFrame())).x() - frame_width / 2, kStripMarkHeight,
                                 frame_width, height() - kStripMarkHeight - 1),
                          2, 2);
  const double x = pointOf(placeOf(document_.worstFrame())).x();
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().text);
  painter.drawPolygon(QPolygonF({{x - 4, 0}, {x + 4, 0}, {x, kStripMarkHeight - 1.5}}));
}

bool FrameStrip::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return QWidget::event(event);
  }
  const auto* help = static_cast<QHelpEvent*>(event);
  const std::size_t frame = frameAt(help->x());
  const std::optional<std::size_t> held = inScope(frame);
  RichText text = held
                      ? frameSummary(document_, *held)
                      : RichText().title(QString("Frame %1").arg(frames()[frame].frame)).paragraph("Outside the scope");
  QToolTip::showText(help->globalPos(),
                     text.note("Double-click for this frame alone, Shift+click for those up to it.").html(), this);
  return true;
}

void FrameStrip::mousePressEvent(QMouseEvent* event) {
  const std::size_t frame = frameAt(event->position().x());
  const std::size_t current = placeOf(document_.currentFrame());
  if (event->modifiers().testFlag(Qt::ShiftModifier)) {
    narrowTo(std::min(frame, current), std::max(frame, current));
  } else if (event->buttons().testFlag(Qt::LeftButton)) {
    goToFrame(document_, frames()[frame].frame);
  }
}

void FrameStrip::mouseDoubleClickEvent(QMouseEvent* event) {
  narrowTo(frameAt(event->position().x()), frameAt(event->position().x()));
}

void FrameStrip::contextMenuEvent(QContextMenuEvent* event) {
  const std::uint32_t frame = event->reason() == QContextMenuEvent::Mouse ? frames()[frameAt(event->x())].frame
                                                                          : document_.currentFrameNumber();
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  addScopeActions(*menu, document_, {partOfFrame(frame)});
  menu->addAction("Go to a frame…\tCtrl+J", this, [this] { askForFrame(document_, this); });
  menu->popup(event->globalPos());
}

void FrameStrip::mouseMoveEvent(QMouseEvent* event) {
  if (frameAt(event->position().x()) != placeOf(document_.currentFrame())) {
    mousePressEvent(event);
  }
}

void FrameStrip::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
    document_.stepFrame(event->key() == Qt::Key_Left ? -1 : 1);
  } else if (event->key() == Qt::Key_Home || event->key() == Qt::Key_End) {
    goToFrame(document_, (event->key() == Qt::Key_Home ? frames().front() : frames().back()).frame);
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    narrowTo(placeOf(document_.currentFrame()), placeOf(document_.currentFrame()));
  } else {
    QWidget::keyPressEvent(event);
  }
}

QWidget* makeFrameBar(Document& document) {
  auto* bar = new PaneBar;
  bar->row()->setContentsMargins(12, 3, 12, 3);
  bar->row()->setSpacing(4);
  QLabel* number = makeLabel({}, TextStyle::kStrong);
  QLabel* count = makeLabel({}, TextStyle::kMuted);
  number->setMinimumWidth(number->fontMetrics().horizontalAdvance("Frame 0000"));
  auto* caption = new QVBoxLayout;
  caption->setSpacing(0);
  caption->addWidget(number);
  caption->addWidget(count);
  bar->row()->addLayout(caption);
  bar->row()->addWidget(makeIconButton(Glyph::kBack, "Previous frame", [&document] { document.stepFrame(-1); }));
  bar->row()->addWidget(makeIconButton(Glyph::kForward, "Next frame", [&document] { document.stepFrame(1); }));
  bar->row()->addWidget(new FrameStrip(document), 1);
  QPushButton* worst = makeButton({}, ButtonStyle::kLink, [&document] { document.selectWorstFrame(); });
  bar->row()->addWidget(worst);

  worst->setToolTip("The frame that loses most to stalls or, with no verdict, the longest but for frame 0");
  const auto relabel = [&document, number, count, worst] {
    const Report& report = document.report();
    const std::vector<FrameSummary>& all = document.snapshot().whole_report->frames;
    if (!report.frames.empty()) {
      number->setText(QString("Frame %1").arg(report.frames[document.currentFrame()].frame));
      count->setText(QString("of %1–%2").arg(all.front().frame).arg(all.back().frame));
      worst->setText(QString("▾ %1: %2")
                         .arg(report.starvation ? "Worst" : "Longest")
                         .arg(report.frames[document.worstFrame()].frame));
    }
  };
  QObject::connect(&document, &Document::changed, bar, relabel);
  QObject::connect(&document, &Document::selectionChanged, bar, relabel);
  return bar;
}

}  // namespace rollscope::ui
