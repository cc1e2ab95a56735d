#include "ui/widgets/timeline/counter_track.h"

#include <QImage>
#include <QPainter>
#include <array>
#include <cstring>

#include "ui/theme/theme.h"
#include "ui/widgets/timeline/painting.h"

namespace rollscope::ui {
namespace {

constexpr int kHeadroomPx = 4;

QString valueText(double value) {
  return toQString(timeline::groupDigits(value, std::abs(value - std::round(value)) < 0.05 ? 0 : 1));
}

// Columns that grow from the bottom. Only the edges are written; one pass down the rows then fills
// between them, which suits the cache far better than filling column by column.
class ColumnImage {
 public:
  ColumnImage(int width, int height, double full_scale)
      : image_((width + kBlock - 1) / kBlock * kBlock, std::max(height, 1), QImage::Format_ARGB32_Premultiplied),
        pixels_(reinterpret_cast<QRgb*>(image_.bits())),
        height_(image_.height()),
        pixels_per_unit_(height_ / full_scale),
        filled_(image_.width()) {
    image_.fill(0);
  }

  // Fills column x from where it stands up to `value`.
  void raise(int x, double value, QRgb premultiplied) {
    const int level = std::min(std::max(qRound(value * pixels_per_unit_), value > 0 ? 1 : 0), height_);
    if (level > filled_[x]) {
      filled_[x] = level;
      pixels_[static_cast<std::size_t>(height_ - level) * filled_.size() + x] = premultiplied;
    }
  }

  const QImage& finish() {
    const std::size_t width = filled_.size();
    std::array<QRgb, kBlock> above{};
    std::array<QRgb, kBlock> own{};
    for (std::size_t i = width, end = width * height_; i < end; i += kBlock) {
      std::memcpy(above.data(), pixels_ + i - width, sizeof above);
      std::memcpy(own.data(), pixels_ + i, sizeof own);
      for (int x = 0; x < kBlock; ++x) {
        own[x] |= above[x] & -static_cast<QRgb>(own[x] == 0);
      }
      std::memcpy(pixels_ + i, own.data(), sizeof own);
    }
    return image_;
  }

 private:
  static constexpr int kBlock = 4;  // pixels in one vector instruction; the image is padded to that

  QImage image_;
  QRgb* pixels_;
  int height_;
  double pixels_per_unit_;
  std::vector<int> filled_;
};

}  // namespace

CounterTrack::CounterTrack(QString name, std::vector<CounterSeries> series, double full_scale)
    : Track(std::move(name)), series_(std::move(series)), full_scale_(full_scale > 0 ? full_scale : 1) {}

void CounterTrack::paint(QPainter& painter, const TrackArea& area) const {
  const timeline::Scale fine = deviceScale(painter, area.scale);
  const QRect plot(0, kHeadroomPx, area.scale.width(), area.height - kHeadroomPx - 1);
  ColumnImage image(fine.width(), qRound(plot.height() * painter.device()->devicePixelRatio()), full_scale_);
  std::vector<double> stacked(fine.width());
  const double warn_from = limit && limit_color ? *limit - 0.5 : HUGE_VAL;
  const QRgb warning = limit_color ? qPremultiply(limit_color().rgba()) : 0;
  for (const CounterSeries& series : series_) {
    const QRgb color = qPremultiply(series.color().rgba());
    const QRgb pale = qPremultiply(withAlpha(series.color(), 0.35).rgba());
    const std::vector<timeline::CounterSummary> columns = series.counter->columns(fine);
    for (int x = 0; x < fine.width(); ++x) {
      stacked[x] += columns[x].mean;
      image.raise(x, stacked[x], stacked[x] > warn_from ? warning : color);
      if (series_.size() == 1) {
        image.raise(x, columns[x].peak, pale);
      }
    }
  }
  for (int quarter = 1; shares_of_limit && limit && quarter < 4; ++quarter) {
    painter.fillRect(0, yOf(area, *limit * quarter / 4), area.scale.width(), 1, theme().grid);
  }
  const QImage& picture = image.finish();
  painter.drawImage(plot, picture, QRect(0, 0, fine.width(), picture.height()));
  if (limit) {
    paintLimit(painter, area, *limit);
  }
}

int CounterTrack::yOf(const TrackArea& area, double value) const {
  return area.height - 1 - qRound(value / full_scale_ * (area.height - kHeadroomPx - 1));
}

void CounterTrack::paintMargin(QPainter& painter, const TrackArea& area) const {
  const int line = painter.fontMetrics().height();
  painter.setPen(theme().muted);
  for (int percent = 0; shares_of_limit && limit && percent <= 100; percent += 50) {
    const int y = yOf(area, *limit * percent / 100);
    painter.drawLine(-4, y, -1, y);
    painter.drawText(QRect(-66, std::clamp(y - line / 2, 0, area.height - line), 60, line), Qt::AlignRight,
                     QString::number(percent) + '%');
  }
}

void CounterTrack::paintLimit(QPainter& painter, const TrackArea& area, double value) const {
  const int y = yOf(area, value);
  painter.setPen(QPen(theme().muted, 1, Qt::DashLine));
  painter.drawLine(0, y, area.scale.width(), y);
  if (!limit_label.isEmpty()) {
    const QRectF bounds(0, 0, area.scale.width() - 4, area.height);
    paintChip(painter, QPointF(bounds.right(), std::max(y, painter.fontMetrics().height() / 2 + 2)), bounds,
              limit_label, theme().raised);
  }
}

RichText CounterTrack::tooltip(const TrackArea& area, QPoint point) const {
  const Time begin = area.scale.time(point.x());
  const TimeRange pixel{begin, std::max(area.scale.time(point.x() + 1), begin + 1)};
  RichText text;
  text.title(title);
  for (auto series = series_.rbegin(); series != series_.rend(); ++series) {
    const timeline::CounterSummary summary = series->counter->summarise(pixel);
    if (summary.peak > 0 || series_.size() == 1) {
      const QString peak = valueText(summary.peak);
      const QString mean = valueText(summary.mean);
      text.row(series->name, mean == peak ? peak : mean + " on average, " + peak + " at most");
    }
  }
  return text;
}

QString CounterTrack::total(TimeRange range, const timeline::TimeFormat& /*format*/) const {
  double mean = 0;
  for (const CounterSeries& series : series_) {
    mean += series.counter->summarise(range).mean;
  }
  return valueText(mean) + " on average";
}

}  // namespace rollscope::ui
