#include "ui/widgets/timeline/time_axis.h"

namespace rollscope::ui {
namespace {

constexpr Time kShortestView = 50;

Time scaled(Time length, double factor) { return std::llround(static_cast<double>(length) * factor); }

}  // namespace

void TimeAxis::setExtent(TimeRange extent, timeline::TickRate rate, std::shared_ptr<const timeline::TimeMap> map) {
  const bool showed_all = visible_ == extent_ || format_.rate != rate;
  extent_ = extent;
  map_ = std::move(map);
  format_.rate = rate;
  marked_.reset();
  setVisible(showed_all ? extent : visible_);
  emit changed();
}

void TimeAxis::setUnit(timeline::TimeUnit unit) {
  format_.unit = unit;
  emit changed();
}

void TimeAxis::setMarked(std::optional<TimeRange> range) {
  marked_ = range && !range->empty() ? range : std::nullopt;
  emit changed();
}

void TimeAxis::setVisible(TimeRange range) {
  const Time length = std::min(std::max(range.length(), kShortestView), extent_.length());
  const Time begin = std::clamp(range.begin - (length - range.length()) / 2, extent_.begin, extent_.end - length);
  if (visible_ != TimeRange{begin, begin + length}) {
    visible_ = {begin, begin + length};
    emit changed();
  }
}

void TimeAxis::zoomTo(TimeRange range) {
  const Time margin = range.length() / 12;
  setVisible({range.begin - margin, range.end + margin});
}

void TimeAxis::reveal(TimeRange range, std::optional<TimeRange> around) {
  const TimeRange all = timeline::joined(around, range);
  Time length = visible_.length();
  if (all.length() > length) {
    zoomTo(all);
    return;
  }
  if (around && range.length() < length / 40) {
    length = std::min(length, std::max(range.length() * 8, all.length() * 2));
  }
  if (length < visible_.length() || all.begin < visible_.begin || all.end > visible_.end) {
    setVisible({all.middle() - length / 2, all.middle() - length / 2 + length});
  }
}

void TimeAxis::showFrame(std::uint32_t frame) {
  const TimeRange range = map_->frameRange(frame);
  setVisible(range.empty() ? extent_ : range);
}

void TimeAxis::goToFrame(std::uint32_t frame) {
  const TimeRange from = map_->frameAround(visible_.middle());
  const TimeRange to = map_->frameRange(frame);
  const bool carries = carried_ && carried_->first == visible_;
  if (to.empty() || (!carries && (visible_ == extent_ || visible_ == from))) {
    showFrame(frame);
    return;
  }
  // A short frame on the way must not lose the place.
  const Time offset = carries ? carried_->second : visible_.begin - from.begin;
  const Time spare = to.length() - visible_.length();
  const Time begin = to.begin + (spare < 0 ? spare / 2 : std::clamp<Time>(offset, 0, spare));
  setVisible({begin, begin + visible_.length()});
  carried_ = {visible_, offset};
}

void TimeAxis::zoom(double factor, Time anchor) {
  if (visible_.empty()) {
    return;
  }
  const Time length = std::max(scaled(visible_.length(), 1 / factor), kShortestView);
  const double ratio = static_cast<double>(length) / static_cast<double>(visible_.length());
  const Time begin = anchor - scaled(anchor - visible_.begin, ratio);
  setVisible({begin, begin + length});
}

void TimeAxis::pan(double share) {
  const Time shift = scaled(visible_.length(), share);
  setVisible({visible_.begin + shift, visible_.end + shift});
}

}  // namespace rollscope::ui
