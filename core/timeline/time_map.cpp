#include "core/timeline/time_map.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace rollscope::timeline {
namespace {

// The point of `to` that lies as far along it as `time` does along `from`.
Time alongside(Time time, TimeRange from, TimeRange to) {
  const double share = static_cast<double>(time - from.begin) / static_cast<double>(std::max<Time>(from.length(), 1));
  return to.begin + std::llround(share * static_cast<double>(to.length()));
}

}  // namespace

TimeMap::TimeMap(std::vector<Stretch> stretches) : stretches_(std::move(stretches)) {
  unshifted_ = stretches_.empty() || stretches_.front().real == stretches_.front().range.begin;
  for (std::size_t next = 1; next < stretches_.size(); ++next) {
    const FoldedGap gap{{stretches_[next - 1].range.end, stretches_[next].range.begin},
                        stretches_[next].real - stretches_[next - 1].realEnd()};
    if (gap.real_length > gap.range.length()) {
      folds_.push_back(gap);
    }
  }
}

std::size_t TimeMap::indexAt(Time place) const {
  const auto after = std::partition_point(stretches_.begin() + 1, stretches_.end(),
                                          [place](const Stretch& each) { return each.range.begin <= place; });
  return after - stretches_.begin() - 1;
}

Time TimeMap::realAt(Time place) const {
  if (stretches_.empty()) {
    return place;
  }
  const std::size_t index = indexAt(place);
  const Stretch& own = stretches_[index];
  if (place <= own.range.end || index + 1 == stretches_.size()) {
    return own.real + (place - own.range.begin);
  }
  const Stretch& next = stretches_[index + 1];
  return alongside(place, {own.range.end, next.range.begin}, {own.realEnd(), next.real});
}

Time TimeMap::foldedPlaceOf(Time real) const {
  const auto next = std::partition_point(stretches_.begin() + 1, stretches_.end(),
                                         [real](const Stretch& each) { return each.real <= real; });
  const Stretch& own = next[-1];
  if (real <= own.realEnd() || next == stretches_.end()) {
    return own.range.begin + (real - own.real);
  }
  return alongside(real, {own.realEnd(), next->real}, {own.range.end, next->range.begin});
}

Time TimeMap::sinceFrameStart(Time place) const {
  return stretches_.empty() ? place : realAt(place) - stretches_[indexAt(place)].frame_start;
}

TimeRange TimeMap::extent() const {
  return stretches_.empty() ? TimeRange{} : TimeRange{stretches_.front().range.begin, stretches_.back().range.end};
}

TimeRange TimeMap::frameAround(Time place) const {
  return stretches_.empty() ? TimeRange{} : frameRange(stretches_[indexAt(place)].frame);
}

TimeRange TimeMap::frameRange(std::uint32_t frame) const {
  const auto first = std::partition_point(stretches_.begin(), stretches_.end(),
                                          [frame](const Stretch& each) { return each.frame < frame; });
  const auto end =
      std::partition_point(first, stretches_.end(), [frame](const Stretch& each) { return each.frame <= frame; });
  return first == end ? TimeRange{} : TimeRange{first->range.begin, end[-1].range.end};
}

std::span<const FoldedGap> TimeMap::foldsIn(TimeRange range) const {
  const auto first = std::partition_point(folds_.begin(), folds_.end(),
                                          [range](const FoldedGap& gap) { return gap.range.end <= range.begin; });
  return {first, std::partition_point(first, folds_.end(),
                                      [range](const FoldedGap& gap) { return gap.range.begin < range.end; })};
}

std::vector<RulerTick> TimeMap::ruler(const Scale& scale, const TimeFormat& format, double spacing_px) const {
  if (stretches_.empty()) {
    return format.ruler(scale, spacing_px);
  }
  const TimeRange view = scale.range();
  const auto spacing = static_cast<Time>(std::ceil(spacing_px * scale.ticksPerPixel()));
  std::vector<RulerTick> ticks;
  for (std::size_t index = indexAt(view.begin); index < stretches_.size();) {
    const Stretch& own = stretches_[index];
    const bool is_last = index + 1 == stretches_.size() || stretches_[index + 1].range.begin >= view.end;
    const TimeRange part{index == 0 ? view.begin : std::max(own.range.begin, view.begin),
                         index + 1 == stretches_.size() ? view.end : std::min(own.range.end, view.end)};
    const Time shift = own.real - own.frame_start - own.range.begin;
    if (part.length() >= spacing || (is_last && ticks.empty() && !part.empty())) {
      const Scale shown({part.begin + shift, part.end + shift},
                        static_cast<int>(scale.x(part.end) - scale.x(part.begin)));
      for (RulerTick& tick : format.ruler(shown, spacing_px)) {
        // A label must not run into the next stretch.
        if (is_last || tick.time - shift + spacing * 2 / 3 <= stretches_[index + 1].range.begin) {
          ticks.push_back({tick.time - shift, std::move(tick.label)});
        }
      }
      ++index;
    } else if (own.range.begin >= view.begin) {
      const bool opens_frame = index == 0 || stretches_[index - 1].frame != own.frame;
      ticks.push_back({own.range.begin, opens_frame && stretches_.front().frame != stretches_.back().frame
                                            ? "Frame " + std::to_string(own.frame)
                                            : format.position(own.range.begin + shift, static_cast<double>(spacing))});
      index = indexAt(own.range.begin + spacing) + 1;
    } else {
      ++index;
    }
    if (index < stretches_.size() && stretches_[index].range.begin >= view.end) {
      break;
    }
  }
  return ticks;
}

}  // namespace rollscope::timeline
