#include "ui/theme/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QToolButton>

namespace rollscope::ui {
namespace {

// Every shape is drawn on a square of 16.
void fitToGrid(QPainter& painter, const QRectF& box) {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(box.topLeft());
  painter.scale(box.width() / 16, box.height() / 16);
}

QPen roundPen(const QColor& color, double width) { return {color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin}; }

void stroke(QPainter& painter, std::initializer_list<QPointF> points) {
  painter.drawPolyline(points.begin(), static_cast<int>(points.size()));
}

// The same picture as resources/icons/rollscope.svg.
void paintLogo(QPainter& painter) {
  constexpr QRgb kBars[] = {0xe8701a, 0xf0e442, 0x14b386, 0x6cc2f2, 0xd687b3};
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(0x232936));
  painter.drawRoundedRect(QRectF(0.5, 0.5, 15, 15), 3.4, 3.4);
  for (int i = 0; i < 5; ++i) {
    painter.setBrush(QColor(kBars[i]));
    painter.drawRoundedRect(QRectF(2.8 + 1.2 * i, 3.2 + 2 * i, 5.6, 1.6), 0.8, 0.8);
  }
}

void paintGlyph(QPainter& painter, Glyph glyph) {
  switch (glyph) {
    case Glyph::kBack:
      return stroke(painter, {{10, 3.5}, {5.5, 8}, {10, 12.5}});
    case Glyph::kForward:
      return stroke(painter, {{6, 3.5}, {10.5, 8}, {6, 12.5}});
    case Glyph::kClose:
      stroke(painter, {{4.5, 4.5}, {11.5, 11.5}});
      return stroke(painter, {{11.5, 4.5}, {4.5, 11.5}});
    case Glyph::kSidePanel:
      painter.drawRoundedRect(QRectF(1.5, 2.5, 13, 11), 2, 2);
      return stroke(painter, {{10, 2.5}, {10, 13.5}});
    case Glyph::kSplit:
      painter.drawRoundedRect(QRectF(1.5, 2.5, 13, 11), 2, 2);
      return stroke(painter, {{1.5, 8.5}, {14.5, 8.5}});
    case Glyph::kSwap:
      stroke(painter, {{2.5, 6}, {13.5, 6}, {10.5, 3}});
      return stroke(painter, {{13.5, 10}, {2.5, 10}, {5.5, 13}});
    case Glyph::kSearch:
      painter.drawEllipse(QPointF(7, 7), 4.2, 4.2);
      return stroke(painter, {{10.2, 10.2}, {13.5, 13.5}});
    case Glyph::kZoomIn:
      stroke(painter, {{8, 3.5}, {8, 12.5}});
      [[fallthrough]];
    case Glyph::kZoomOut:
      return stroke(painter, {{3.5, 8}, {12.5, 8}});
    case Glyph::kFit:
      stroke(painter, {{5, 5}, {2, 8}, {5, 11}});
      stroke(painter, {{11, 5}, {14, 8}, {11, 11}});
      return stroke(painter, {{2, 8}, {14, 8}});
    case Glyph::kLogo:
      return paintLogo(painter);
  }
}

class GlyphEngine : public QIconEngine {
 public:
  explicit GlyphEngine(Glyph glyph) : glyph_(glyph) {}

  QIconEngine* clone() const override { return new GlyphEngine(glyph_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
    painter->save();
    fitToGrid(*painter, rect);
    painter->setPen(roundPen(mode == QIcon::Disabled ? theme().border : mix(theme().muted, theme().text, 0.4), 1.4));
    paintGlyph(*painter, glyph_);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    const int side = std::min(size.width(), size.height());
    QPixmap picture(side, side);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(&painter, picture.rect(), mode, state);
    return picture;
  }

  QList<QSize> availableSizes(QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
    return {{16, 16}, {32, 32}, {64, 64}, {128, 128}};
  }

 private:
  Glyph glyph_;
};

}  // namespace

QIcon makeIcon(Glyph glyph) { return QIcon(new GlyphEngine(glyph)); }

QToolButton* makeIconButton(Glyph glyph, const QString& name, std::function<void()> on_click) {
  auto* button = new QToolButton;
  button->setIcon(makeIcon(glyph));
  button->setToolTip(name);
  button->setAccessibleName(name);
  QObject::connect(button, &QToolButton::clicked, button, std::move(on_click));
  return button;
}

QToolButton* makeCloseButton(const QString& name, std::function<void()> on_click) {
  QToolButton* button = makeIconButton(Glyph::kClose, name, std::move(on_click));
  button->setProperty("role", "close");
  button->setFixedSize(18, 16);
  return button;
}

ToneIcon::ToneIcon(Tone tone, int size) : tone_(tone) {
  constexpr const char* kNames[] = {"Note", "Good", "Information", "Warning", "Problem"};
  setAccessibleName(kNames[static_cast<int>(tone)]);
  setFixedSize(size, size);
}

void ToneIcon::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  fitToGrid(painter, rect());
  const QColor color = tone_ == Tone::kWarning ? theme().rainbow[1] : theme().tone(tone_);
  painter.setPen(roundPen(color, 2));
  painter.setBrush(color);
  if (tone_ == Tone::kWarning) {
    painter.drawPolygon(QPolygonF({{8, 2.2}, {14.6, 13.6}, {1.4, 13.6}}));
  } else {
    painter.drawEllipse(QPointF(8, 8), 6.5, 6.5);
  }
  painter.setPen(roundPen(textColorOn(color), 1.6));
  if (tone_ == Tone::kGood) {
    stroke(painter, {{4.9, 8.3}, {7.1, 10.5}, {11.1, 5.9}});
  } else if (tone_ == Tone::kCritical) {
    stroke(painter, {{5.5, 5.5}, {10.5, 10.5}});
    stroke(painter, {{10.5, 5.5}, {5.5, 10.5}});
  } else if (tone_ == Tone::kWarning) {
    stroke(painter, {{8, 5.8}, {8, 9.2}});
    painter.drawPoint(QPointF(8, 11.9));
  } else {
    stroke(painter, {{8, 7.6}, {8, 11.4}});
    painter.drawPoint(QPointF(8, 4.8));
  }
}

}  // namespace rollscope::ui
