#include "ui/shell/frame_strip.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "ui/document/event_text.h"
#include "ui/document/scope_actions.h"
#include "ui/document/snapshots.h"
#include "ui/document/trend_text.h"
#include "ui/shell/go_actions.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr int kStripMarkHeight = 7;
constexpr int kStripInset = 5;
constexpr double kWidestPitch = 28;
constexpr double kStripZoomStep = 1.5;

}  // namespace

FrameStrip::FrameStrip(Document& document) : document_(document) {
  setAccessibleName("Frames");
  setAccessibleDescription(
      "The left and right arrow keys step through the frames, plus and minus zoom, and Enter makes one the scope.");
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::PointingHandCursor);
  setFixedHeight(38);
  setMinimumWidth(120);
  connect(&document, &Document::changed, this, &FrameStrip::refresh);
  connect(&document, &Document::selectionChanged, this, &FrameStrip::revealCurrent);
}

void FrameStrip::setFigure(FrameFigure figure) {
  wanted_figure_ = figure;
  refresh();
}

void FrameStrip::refresh() {
  const std::vector<FrameFigure> known = figuresOf(*document_.snapshot().whole_report);
  figure_ = std::count(known.begin(), known.end(), wanted_figure_) > 0 ? wanted_figure_ : known.front();
  const std::vector<FrameSummary>& held = document_.report().frames;
  trend_ = trendOf(held.size() > 1 ? held : frames(), figure_, document_.snapshot().run);
  setView(first_, static_cast<double>(zoomed_ ? count_ : frames().size()));
  revealCurrent();
}

void FrameStrip::revealCurrent() {
  if (zoomed_ && !document_.report().frames.empty()) {
    const std::size_t current = placeOf(document_.currentFrame());
    if (current - static_cast<std::size_t>(first_) >= count_) {
      setView(static_cast<double>(current) - static_cast<double>(count_ - 1) / 2, static_cast<double>(count_));
    }
  }
  update();
}

void FrameStrip::zoom(double factor, double x) {
  const double room = std::max(1, width() - 2 * kStripInset);
  const double share = std::clamp((x - kStripInset) / room, 0.0, 1.0);
  const auto before = static_cast<double>(count_);
  const double after = std::max(factor > 1 ? std::floor(before / factor) : std::ceil(before / factor),
                                std::min(before, std::ceil(room / kWidestPitch)));
  setView(first_ + (before - after) * share, after);
}

void FrameStrip::setView(double first, double count) {
  count_ = std::min(static_cast<std::size_t>(count), frames().size());
  first_ = std::clamp(first, 0.0, static_cast<double>(frames().size() - count_));
  zoomed_ = count_ < frames().size();
  bars_.resize(std::min<std::size_t>(count_, std::max(1, width() - 2 * kStripInset)));
  const auto start_of = [this](std::size_t bar) {
    return static_cast<std::size_t>(first_) + bar * count_ / bars_.size();
  };
  for (std::size_t bar = 0; bar < bars_.size(); ++bar) {
    std::size_t worst = start_of(bar);
    for (std::size_t frame = worst + 1, end = start_of(bar + 1); frame < end; ++frame) {
      worst = costOf(frame) > costOf(worst) ? frame : worst;
    }
    bars_[bar] = worst;
  }
  update();
}

void FrameStrip::resizeEvent(QResizeEvent* /*event*/) {
  if (document_.hasSnapshot()) {
    setView(first_, static_cast<double>(count_));
  }
}

std::size_t FrameStrip::placeOf(std::size_t in_scope) const {
  return placeOfFrame(*document_.snapshot().whole_report, document_.report().frames[in_scope].frame).value_or(0);
}

std::optional<std::size_t> FrameStrip::inScope(std::size_t frame) const {
  return placeOfFrame(document_.report(), frames()[frame].frame);
}

void FrameStrip::narrowTo(std::size_t first, std::size_t last) {
  document_.setScope(
      narrowed(document_.scope(), {.frames = Scope::Frames{frames()[first].frame, frames()[last].frame}}));
}

FrameStrip::Cost FrameStrip::costOf(const FrameSummary& summary) const {
  const Run run = document_.snapshot().run;
  const std::int64_t value = valueOf(summary, figure_, run).value_or(0);
  return figure_ == FrameFigure::kLoss ? Cost{value, (run == Run::kLight ? summary.light : summary.heavy).total_cycles}
                                       : Cost{0, value};
}

double FrameStrip::pitch() const {
  return std::clamp((width() - 2.0 * kStripInset) / static_cast<double>(bars_.size()), 1.0, kWidestPitch);
}

std::size_t FrameStrip::frameAt(double x) const {
  return bars_[std::min(static_cast<std::size_t>(std::max(0.0, x - kStripInset) / pitch()), bars_.size() - 1)];
}

QPoint FrameStrip::pointOf(std::size_t frame) const {
  const std::size_t place = frame - static_cast<std::size_t>(first_);
  if (place >= count_) {
    return {static_cast<double>(frame) < first_ ? -width() : 2 * width(), height() / 2};
  }
  const std::size_t bar = ((place + 1) * bars_.size() - 1) / count_;
  return {kStripInset + static_cast<int>((static_cast<double>(bar) + 0.5) * pitch()), height() / 2};
}

// A few very long frames, as while a game loads, are cut off so that they do not flatten the rest.
std::int64_t FrameStrip::fullHeightCost() const {
  std::vector<std::int64_t> totals;
  totals.reserve(bars_.size());
  for (const std::size_t frame : bars_) {
    totals.push_back(costOf(frame).total);
  }
  std::sort(totals.begin(), totals.end());
  const std::int64_t usual = totals[totals.size() * 9 / 10];
  const std::size_t worst = placeOf(document_.worstFrame());
  const bool whole_worst = figure_ == FrameFigure::kLoss && rect().contains(pointOf(worst));
  return std::max<std::int64_t>(
      {usual > 0 ? std::min(totals.back(), 2 * usual) : totals.back(), whole_worst ? costOf(worst).total : 0, 1});
}

void FrameStrip::paintEvent(QPaintEvent* /*event*/) {
  if (bars_.empty() || document_.report().frames.empty()) {
    return;
  }
  QPainter painter(this);
  const std::int64_t longest = fullHeightCost();
  const double floor = height() - 2;
  const double per_unit = (floor - kStripMarkHeight - 1) / static_cast<double>(longest);
  for (std::size_t bar = 0; bar < bars_.size(); ++bar) {
    const std::size_t frame = bars_[bar];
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
  if (trend_) {
    const int right = kStripInset + qRound(static_cast<double>(bars_.size()) * pitch());
    for (const auto& [value, style] : {std::pair(trend_->p99, Qt::DotLine), std::pair(trend_->p95, Qt::DashLine),
                                       std::pair(trend_->median, Qt::SolidLine)}) {
      if (value > 0 && value <= longest) {
        const auto y = static_cast<int>(floor - std::ceil(static_cast<double>(value) * per_unit));
        painter.setPen(QPen(withAlpha(theme().text, 0.5), 1, style));
        painter.drawLine(kStripInset, y, right - 1, y);
      }
    }
  }
  paintMarks(painter);
}

// The part that is in view, the current frame and the worst.
void FrameStrip::paintMarks(QPainter& painter) const {
  if (zoomed_) {
    const double per_frame = (width() - 2.0 * kStripInset) / static_cast<double>(frames().size());
    painter.fillRect(kStripInset, 0, width() - 2 * kStripInset, 3, theme().border);
    painter.fillRect(
        QRectF(kStripInset + first_ * per_frame, 0, std::max(static_cast<double>(count_) * per_frame, 4.0), 3),
        theme().accent);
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
  if (const std::optional<Outlier> outlier = outlierAt(document_.snapshot(), frames()[frame].frame)) {
    text.append(outlierText(document_, *outlier));
  }
  text.note("Double-click for this frame alone, Shift+click for those up to it. The wheel zooms.");
  QToolTip::showText(help->globalPos(), text.html(), this);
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

void FrameStrip::wheelEvent(QWheelEvent* event) {
  const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
  const bool sideways = std::abs(notches.x()) > std::abs(notches.y());
  if (sideways || event->modifiers().testFlag(Qt::ShiftModifier)) {
    const auto count = static_cast<double>(count_);
    setView(first_ - count / 8 * (sideways ? notches.x() : notches.y()), count);
  } else {
    zoom(std::pow(kStripZoomStep, notches.y()), event->position().x());
  }
}

void FrameStrip::contextMenuEvent(QContextMenuEvent* event) {
  const std::uint32_t frame = event->reason() == QContextMenuEvent::Mouse ? frames()[frameAt(event->x())].frame
                                                                          : document_.currentFrameNumber();
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  addScopeActions(*menu, document_, {partOfFrame(frame)});
  menu->addAction("Go to a frame…\tCtrl+J", this, [this] { askForFrame(document_, this); });
  if (zoomed_) {
    menu->addAction("Zoom out to all frames", this, [this] { setView(0, static_cast<double>(frames().size())); });
  }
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
  } else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal || event->key() == Qt::Key_Minus) {
    zoom(event->key() == Qt::Key_Minus ? 1 / kStripZoomStep : kStripZoomStep,
         pointOf(placeOf(document_.currentFrame())).x());
    revealCurrent();
  } else {
    QWidget::keyPressEvent(event);
  }
}

namespace {

void addTrendControls(QHBoxLayout& row, Document& document, FrameStrip* strip) {
  auto* figures = new QComboBox;
  figures->setAccessibleName("Figure of the frames");
  figures->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  QLabel* percentiles = makeParagraph({}, TextStyle::kMuted);
  percentiles->setWordWrap(false);
  percentiles->setMinimumWidth(0);  // so that its text decides
  percentiles->setAccessibleName("Percentiles");
  percentiles->setContentsMargins(4, 0, 4, 0);
  row.addWidget(figures);
  row.addWidget(percentiles);
  const auto refill = [&document, strip, figures, percentiles] {
    figures->clear();
    for (const FrameFigure figure : figuresOf(*document.snapshot().whole_report)) {
      figures->addItem(figureName(figure), static_cast<int>(figure));
    }
    figures->setCurrentText(figureName(strip->figure()));
    const std::optional<FrameTrend>& trend = strip->trend();
    percentiles->setVisible(trend.has_value());
    if (trend) {
      const auto text = [&](std::int64_t value) { return figureText(document, trend->figure, value); };
      percentiles->setText(
          QString("median %1\n95%: %2, 99%: %3").arg(text(trend->median), text(trend->p95), text(trend->p99)));
      percentiles->setToolTip(plainTooltip("Percentiles of " + countText(trend->frames, "frame") +
                                           ". The strip has a solid, a dashed and a dotted line for them."));
    }
  };
  QObject::connect(&document, &Document::changed, figures, refill);
  QObject::connect(figures, &QComboBox::activated, strip, [strip, figures, refill] {
    strip->setFigure(static_cast<FrameFigure>(figures->currentData().toInt()));
    refill();
  });
}

}  // namespace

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
  auto* strip = new FrameStrip(document);
  bar->row()->addWidget(strip, 1);
  addTrendControls(*bar->row(), document, strip);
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
