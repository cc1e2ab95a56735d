#include "ui/widgets/timeline/interval_track.h"

#include <QImage>
#include <QPainter>
#include <algorithm>
#include <array>

#include "ui/theme/theme.h"
#include "ui/widgets/timeline/painting.h"

namespace rollscope::ui {
namespace {

constexpr int kTrackPadding = 2;
constexpr int kPickDistancePx = 4;
constexpr int kNarrowestLabelPx = 14;
constexpr int kNarrowestHatchPx = 6;
constexpr int kThinRowPx = 8;
constexpr int kCrowdPx = 3;
constexpr double kFaint = 0.22;
constexpr float kLoneSliverGapPx = 14;

// One row of device pixels. Filling it and repeating it down the lane is far cheaper than a
// rectangle for each mark.
class Scanline {
 public:
  // Slivers in a crowd are never paler than `faintest`; one that stands alone is at full strength.
  Scanline(const timeline::Scale& scale, int pixel_ratio, float faintest)
      : scale_(scale),
        pixel_ratio_(pixel_ratio),
        faintest_(faintest),
        image_(scale.width(), 1, QImage::Format_ARGB32_Premultiplied) {
    image_.fill(0);
    pixels_ = reinterpret_cast<QRgb*>(image_.bits());
  }

  void add(const timeline::Mark& mark, QRgb color, bool emphasise) {
    const double left = scale_.clampedX(mark.range.begin);
    const double right = scale_.clampedX(mark.range.end);
    if (right - left >= 2 * pixel_ratio_ && (mark.count == 1 || emphasise)) {
      // A gap at the end keeps neighbours of one colour apart.
      set(qRound(left), qRound(right) - (right - left >= 5 ? 1 : 0), color);
    } else if (emphasise) {
      const int first = std::clamp(static_cast<int>(left), 0, std::max(scale_.width() - 2 * pixel_ratio_, 0));
      set(first, first + 2 * pixel_ratio_, color);
    } else {
      addSliver(mark, std::max(left, 0.0), right, color);
    }
    previous_right_ = right;
  }

  // Qt tiles with vector instructions, but stretches a pixel at a time.
  void paint(QPainter& painter, int top, int height) {
    image_.setDevicePixelRatio(painter.device()->devicePixelRatio());
    painter.drawTiledPixmap(QRectF(0, top, image_.deviceIndependentSize().width(), height),
                            QPixmap::fromImage(image_, Qt::NoOpaqueDetection));
  }

 private:
  void set(int from, int to, QRgb color) {
    std::fill(pixels_ + std::clamp(from, 0, scale_.width()), pixels_ + std::clamp(to, 0, scale_.width()),
              qPremultiply(color));
  }

  // Marks come from left to right, so only the latest pixel can still fill up.
  void addSliver(const timeline::Mark& mark, double left, double right, QRgb color) {
    const auto density = mark.count == 1 || mark.range.empty()
                             ? 1
                             : static_cast<float>(mark.covered) / static_cast<float>(mark.range.length());
    const int first = std::min(static_cast<int>(left), scale_.width() - 1);
    for (int x = first; x == first || (x < right && x < scale_.width()); ++x) {
      const auto share = static_cast<float>(std::min<double>(right, x + 1) - std::max<double>(left, x));
      fill_ = (x == filling_ ? fill_ : 0) + density * std::max(share, 0.0F);
      filling_ = x;
      strengthen(x, color, faintest_ + fill_);
    }
    // One that stands alone is as wide on a dense screen as on any other.
    const float alone =
        static_cast<float>(left - previous_right_) / (kLoneSliverGapPx * static_cast<float>(pixel_ratio_));
    const int end = std::min(first + pixel_ratio_, scale_.width());
    for (int x = std::max(end - pixel_ratio_, 0); alone > faintest_ && x < end; ++x) {
      strengthen(x, color, alone);
    }
  }

  void strengthen(int x, QRgb color, float strength) {
    const auto alpha = static_cast<int>(static_cast<float>(qAlpha(color)) * std::min(1.0F, strength));
    if (alpha >= qAlpha(pixels_[x])) {
      pixels_[x] = qPremultiply(qRgba(qRed(color), qGreen(color), qBlue(color), alpha));
    }
  }

  timeline::Scale scale_;
  int pixel_ratio_;
  float faintest_;
  QImage image_;
  QRgb* pixels_;
  double previous_right_ = -kLoneSliverGapPx * static_cast<float>(pixel_ratio_);
  int filling_ = -1;
  float fill_ = 0;
};

// Marks that touch on screen share one hatch, so that a crowd of stalls looks like a stall too.
void hatchMarks(QPainter& painter, const std::vector<timeline::Mark>& marks, const timeline::Scale& scale, int top,
                int height) {
  const auto touching = static_cast<Time>(2 * scale.ticksPerPixel());
  const auto wide = static_cast<Time>(kNarrowestHatchPx * scale.ticksPerPixel());
  for (auto mark = marks.begin(); mark != marks.end();) {
    TimeRange run = mark->range;
    for (++mark; mark != marks.end() && mark->range.begin - run.end < touching; ++mark) {
      run.end = mark->range.end;
    }
    if (run.length() >= wide) {
      paintHatch(painter,
                 QRectF(QPointF(scale.clampedX(run.begin), top), QPointF(scale.clampedX(run.end), top + height)));
    }
  }
}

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

std::vector<QRgb> IntervalTrack::colorsOf(const std::vector<timeline::Mark>& marks) const {
  std::vector<QRgb> colors(marks.size(), colorOf(marks.front().id).rgba());
  if (color && !classes) {
    std::transform(marks.begin(), marks.end(), colors.begin(),
                   [this](const timeline::Mark& mark) { return color(mark.id).rgba(); });
  } else if (classes && !classes->of_item.empty()) {
    // The classes come first, in a loop so tight that its cache misses overlap.
    std::transform(marks.begin(), marks.end(), colors.begin(),
                   [by = *classes](const timeline::Mark& mark) { return by.of_item[mark.id - by.first_id]; });
    std::array<QRgb, 256> of_class{};
    for (std::size_t index = 0; index < marks.size(); ++index) {
      QRgb& known = of_class[colors[index]];
      colors[index] = known != 0 ? known : known = color(marks[index].id).rgba();
    }
  }
  return colors;
}

void IntervalTrack::paint(QPainter& painter, const TrackArea& area) const {
  if (backdrop) {
    backdrop->paint(painter, area);
  }
  if (lit_) {
    painter.setOpacity(kFaint);
    paintRows(painter, area, *lanes_);
    painter.setOpacity(1);
  }
  paintRows(painter, area, lit());
}

void IntervalTrack::setSubsets(std::shared_ptr<const timeline::LaneStack> counted_part,
                               std::shared_ptr<const timeline::LaneStack> lit_part) {
  counted_ = std::move(counted_part);
  lit_ = std::move(lit_part);
}

void IntervalTrack::paintRows(QPainter& painter, const TrackArea& area, const timeline::LaneStack& rows) const {
  for (int row = 0; row < static_cast<int>(rows.rows().size()); ++row) {
    const auto [top, bottom] = rowSpan(row, area.height);
    if (bottom > area.visible_top && top < area.visible_bottom) {
      paintRow(painter, area, rows.rows()[row], row);
    }
  }
}

void IntervalTrack::paintRow(QPainter& painter, const TrackArea& area, const timeline::Lane& lane, int row) const {
  const timeline::Scale fine = deviceScale(painter, area.scale);
  const auto [top, bottom] = rowSpan(row, area.height);
  // Thin rows come by the dozen. Where one is crowded, its band is shaded a few pixels at a time.
  const timeline::Scale coarse(fine.range(), area.scale.width() / kCrowdPx);
  const bool crowded =
      bottom - top <= kThinRowPx && !hatched &&
      lane.firstFrom(fine.range().end) - lane.firstFrom(fine.range().begin) > static_cast<std::size_t>(coarse.width());
  const std::vector<timeline::Mark> marks = lane.marks(crowded ? coarse : fine);
  if (marks.empty()) {
    return;
  }
  Scanline scanline(fine, std::max(qRound(painter.device()->devicePixelRatio()), 1), backdrop ? 0.1F : 0.45F);
  const std::vector<QRgb> colors = colorsOf(marks);
  for (std::size_t index = 0; index < marks.size(); ++index) {
    scanline.add(marks[index], colors[index], hatched);
  }
  scanline.paint(painter, top, bottom - top);

  if (hatched) {
    hatchMarks(painter, marks, area.scale, top, bottom - top);
  }
  if (!label || bottom - top < painter.fontMetrics().height() - 2) {
    return;
  }
  const auto narrowest = static_cast<Time>(kNarrowestLabelPx * area.scale.ticksPerPixel());
  for (const timeline::Mark& mark : marks) {
    if (mark.range.length() >= narrowest) {
      const double left = std::max(area.scale.x(mark.range.begin), 0.0);
      const double right = std::min<double>(area.scale.x(mark.range.end), area.scale.width());
      paintBarLabel(painter, QRectF(left, top, right - left, bottom - top), label(mark.id), colorOf(mark.id), hatched);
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
  const timeline::LaneTotal sum = counted().total(range);
  if (noun.isEmpty() || sum.count == 0) {
    return {};
  }
  QString text = countText(sum.count, noun) + ", " + toQString(format.duration(sum.covered));
  if (rowCount() == 1) {
    text += " (" + toQString(formatShare(static_cast<double>(sum.covered), static_cast<double>(range.length()))) + ")";
  }
  return text;
}

}  // namespace rollscope::ui
