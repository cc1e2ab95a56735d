#include "ui/widgets/timeline/time_axis.h"

namespace rollscope::ui {
namespace {

constexpr Time kShortestView = 50;

Time scaled(Time length, double factor) { return std::llround(static_cast<double>(length) * factor); }

}  // namespace

void TimeAxis::setExtent(TimeRange extent, timeline::TickRate rate) {
  const bool showed_all = visible_ == extent_ || format_.rate != rate;
  extent_ = extent;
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

void TimeAxis::reveal(TimeRange range) {
  Time length = visible_.length();
  if (range.length() > length) {
    zoomTo(range);
    return;
  }
  if (!range.empty() && range.length() < length / 40) {
    length = range.length() * 6;
  } else if (range.begin >= visible_.begin && range.end <= visible_.end) {
    return;
  }
  setVisible({range.middle() - length / 2, range.middle() - length / 2 + length});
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
