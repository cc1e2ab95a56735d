#include "ui/timeline/interval_track.h"

#include <QImage>
#include <QPainter>

#include "ui/theme/theme.h"
#include "ui/timeline/painting.h"

namespace rollscope::ui {
namespace {

constexpr int kTrackPadding = 2;
constexpr int kPickDistancePx = 4;
constexpr int kNarrowestLabelPx = 14;
constexpr int kNarrowestHatchPx = 5;

// One row of device pixels. Filling it and stretching it over the lane is far cheaper than a
// rectangle for each mark.
class Scanline {
 public:
  explicit Scanline(const timeline::Scale& scale)
      : scale_(scale), image_(scale.width(), 1, QImage::Format_ARGB32_Premultiplied), fill_(scale.width()) {
    image_.fill(0);
    pixels_ = reinterpret_cast<QRgb*>(image_.bits());
  }

  void add(const timeline::Mark& mark, QRgb color, bool emphasise) {
    const double left = scale_.clampedX(mark.range.begin);
    const double right = scale_.clampedX(mark.range.end);
    if (right - left >= 2) {
      // A gap at the end keeps neighbours of one colour apart.
      set(qRound(left), qRound(right) - (right - left >= 5 ? 1 : 0), qPremultiply(color));
      return;
    }
    const int first = std::clamp(static_cast<int>(left), 0, scale_.width() - 1);
    if (emphasise) {
      set(std::min(first, scale_.width() - 2), first + 2, qPremultiply(color));
      return;
    }
    const double density =
        mark.range.empty() ? 1 : static_cast<double>(mark.covered) / static_cast<double>(mark.range.length());
    for (int x = first; x == first || (x < right && x < scale_.width()); ++x) {
      fill_[x] +=
          static_cast<float>(density * std::max(0.0, std::min<double>(right, x + 1) - std::max<double>(left, x)));
      const int alpha = static_cast<int>(static_cast<float>(qAlpha(color)) * std::min(1.0F, 0.5F + 0.7F * fill_[x]));
      if (alpha >= qAlpha(pixels_[x])) {
        pixels_[x] = qPremultiply(qRgba(qRed(color), qGreen(color), qBlue(color), alpha));
      }
    }
  }

  const QImage& image() const { return image_; }

 private:
  void set(int from, int to, QRgb pixel) {
    std::fill(pixels_ + std::clamp(from, 0, scale_.width()), pixels_ + std::clamp(to, 0, scale_.width()), pixel);
  }

  timeline::Scale scale_;
  QImage image_;
  QRgb* pixels_;
  std::vector<float> fill_;
};

}  // namespace

IntervalTrack::IntervalTrack(QString name, std::shared_ptr<const timeline::LaneStack> lanes)
    : Track(std::move(name)), lanes_(std::move(lanes)) {}

int IntervalTrack::rowCount() const { return std::max(1, static_cast<int>(lanes_->rows().size())); }

int IntervalTrack::height() const { return std::max(rowCount() * row_height + 2 * kTrackPadding, 18); }

std::pair<int, int> IntervalTrack::rowSpan(int row, int track_height) const {
  const int pitch = std::max(1, (track_height - 2 * kTrackPadding) / rowCount());
  const int top = kTrackPadding + row * pitch;
  return {top, top + pitch - (pitch >= 4 ? 1 : 0)};
}

QColor IntervalTrack::colorOf(ItemId id) const { return color ? color(id) : swatch ? swatch() : theme().neutral; }

void IntervalTrack::paint(QPainter& painter, const TrackArea& area) const {
  if (backdrop) {
    backdrop->paint(painter, area);
  }
  for (int row = 0; row < static_cast<int>(lanes_->rows().size()); ++row) {
    const auto [top, bottom] = rowSpan(row, area.height);
    if (bottom > area.visible_top && top < area.visible_bottom) {
      paintRow(painter, area, row);
    }
  }
}

void IntervalTrack::paintRow(QPainter& painter, const TrackArea& area, int row) const {
  const timeline::Scale fine = deviceScale(painter, area.scale);
  const std::vector<timeline::Mark> marks = lanes_->rows()[row].marks(fine);
  if (marks.empty()) {
    return;
  }
  Scanline scanline(fine);
  const QRgb common = color ? 0 : colorOf(0).rgba();
  for (const timeline::Mark& mark : marks) {
    scanline.add(mark, color ? color(mark.id).rgba() : common, hatched);
  }
  const auto [top, bottom] = rowSpan(row, area.height);
  painter.drawImage(QRect(0, top, area.scale.width(), bottom - top), scanline.image());

  const bool labelled = label && bottom - top >= painter.fontMetrics().height() - 2;
  for (const timeline::Mark& mark : marks) {
    const double left = std::max(area.scale.x(mark.range.begin), 0.0);
    const double right = std::min<double>(area.scale.x(mark.range.end), area.scale.width());
    const QRectF bar(left, top, right - left, bottom - top);
    if (hatched && bar.width() >= kNarrowestHatchPx) {
      paintHatch(painter, bar);
    }
    if (labelled && bar.width() >= kNarrowestLabelPx) {
      paintBarLabel(painter, bar, label(mark.id), colorOf(mark.id), hatched);
    }
  }
}

TrackItem IntervalTrack::item(int row, std::size_t index) const {
  const timeline::Lane& lane = lanes_->rows()[row];
  return {this, row, lane.range(index), lane.id(index)};
}

std::optional<TrackItem> IntervalTrack::find(ItemId id, Time begin) const {
  for (int row = 0; row < static_cast<int>(lanes_->rows().size()); ++row) {
    const timeline::Lane& lane = lanes_->rows()[row];
    // An interval that lost an overlap starts later than its event did.
    const std::size_t first = lane.firstFrom(begin);
    for (std::size_t i = first; i < lane.size() && (lane.range(i).begin == begin || i < first + 64); ++i) {
      if (lane.id(i) == id) {
        return item(row, i);
      }
    }
  }
  return std::nullopt;
}

std::optional<TrackItem> IntervalTrack::itemAt(const TrackArea& area, QPoint point) const {
  const int pitch = rowSpan(1, area.height).first - rowSpan(0, area.height).first;
  const int row = std::clamp((point.y() - kTrackPadding) / pitch, 0, rowCount() - 1);
  if (!lanes_->rows().empty()) {
    const auto tolerance = static_cast<Time>(area.scale.ticksPerPixel() * kPickDistancePx);
    if (const auto index = lanes_->rows()[row].nearest(area.scale.time(point.x()), tolerance)) {
      return item(row, *index);
    }
  }
  return backdrop ? backdrop->itemAt(area, point) : std::nullopt;
}

RichText IntervalTrack::tooltip(const TrackArea& area, QPoint point) const {
  const std::optional<TrackItem> found = itemAt(area, point);
  if (!found) {
    return {};
  }
  if (found->track != this) {
    return backdrop->tooltip(area, point);
  }
  if (describe) {
    return describe(*found, area.format);
  }
  return RichText()
      .title(label ? label(found->id) : title)
      .row("Duration", toQString(area.format.duration(found->range.length())));
}

std::optional<TrackItem> IntervalTrack::itemBeside(int row, Time time, bool forward) const {
  if (row >= static_cast<int>(lanes_->rows().size())) {
    return std::nullopt;
  }
  const timeline::Lane& lane = lanes_->rows()[row];
  const std::size_t index = forward ? lane.firstFrom(time + 1) : lane.firstFrom(time) - 1;
  return index < lane.size() ? std::optional(item(row, index)) : std::nullopt;
}

QString IntervalTrack::total(TimeRange range, const timeline::TimeFormat& format) const {
  const timeline::LaneTotal sum = lanes_->total(range);
  if (noun.isEmpty() || sum.count == 0) {
    return {};
  }
  QString text = countText(sum.count, noun) + ", " + toQString(format.duration(sum.covered));
  if (rowCount() == 1) {
    text += " (" + percentText(static_cast<double>(sum.covered) / static_cast<double>(range.length())) + ")";
  }
  return text;
}

}  // namespace rollscope::ui
