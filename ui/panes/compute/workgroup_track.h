// The workgroups of one dispatch as a track, with the races between them.
#pragma once

#include <set>

#include "core/analysis/kernels/checked_dispatches.h"
#include "ui/widgets/timeline/track.h"

namespace rollscope::ui {

using SharedDispatch = std::shared_ptr<const races::CheckedDispatch>;

// Amber, for races within a workgroup.
QColor withinGroupColor();

// A bar for each workgroup of one dispatch, the first at the top, and a link between each two that race.
// The rows share the track's height, however many they are.
class WorkgroupTrack : public Track {
 public:
  explicit WorkgroupTrack(SharedDispatch dispatch);

  int height() const override;
  void paint(QPainter& painter, const TrackArea& area) const override;
  void paintMargin(QPainter& painter, const TrackArea& area) const override;
  std::optional<TrackItem> itemAt(const TrackArea& area, QPoint point) const override;
  RichText tooltip(const TrackArea& area, QPoint point) const override;
  std::optional<TrackItem> itemBeside(int row, Time time, bool forward) const override;
  int rowCount() const override;
  std::pair<int, int> rowSpan(int row, int track_height) const override;

  TimeRange extent() const;
  const std::set<std::pair<std::uint32_t, std::uint32_t>>& links() const { return links_; }
  RichText describe(std::uint32_t group, const timeline::TimeFormat& format) const;

 private:
  TimeRange rangeOf(std::uint32_t group) const;
  double pitch(int track_height) const;

  SharedDispatch dispatch_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> links_;  // of timed workgroups
  std::set<std::uint32_t> racing_within_;
};

}  // namespace rollscope::ui
