// Rows of bars. Bars too small to tell apart become a band whose strength shows how full it is.
// The callbacks run only for what is on screen; each may be left empty.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/analysis/scope.h"
#include "ui/widgets/timeline/track.h"

namespace rollscope::ui {

class IntervalTrack : public Track {
 public:
  // To share lanes that live in a larger object: `{owner, &owner->lanes}`.
  IntervalTrack(QString name, std::shared_ptr<const timeline::LaneStack> lanes);

  int height() const override;
  void paint(QPainter& painter, const TrackArea& area) const override;
  std::optional<TrackItem> itemAt(const TrackArea& area, QPoint point) const override;
  RichText tooltip(const TrackArea& area, QPoint point) const override;
  std::optional<TrackItem> itemBeside(int row, Time time, bool forward) const override;
  int rowCount() const override;
  std::pair<int, int> rowSpan(int row, int track_height) const override;
  QString total(TimeRange range, const timeline::TimeFormat& format) const override;

  const timeline::LaneStack& lanes() const { return *lanes_; }
  const std::shared_ptr<const timeline::LaneStack>& sharedLanes() const { return lanes_; }
  // Those that totals count.
  const timeline::LaneStack& counted() const { return counted_ ? *counted_ : *lanes_; }
  // Those that are painted at full strength; the others are faint.
  const timeline::LaneStack& lit() const { return lit_ ? *lit_ : *lanes_; }
  // Each holds some of the lanes' intervals, on their own rows. Null stands for all.
  void setSubsets(std::shared_ptr<const timeline::LaneStack> counted_part,
                  std::shared_ptr<const timeline::LaneStack> lit_part);
  std::vector<Scope> scopesOf(ItemId id) const { return scopes_of ? scopes_of(id) : std::vector<Scope>(); }
  TrackItem item(int row, std::size_t index) const;
  // The item with this id that starts at `begin`, on any row.
  std::optional<TrackItem> find(ItemId id, Time begin) const;

  std::function<QColor(ItemId)> color;   // else the swatch, else grey
  std::function<QString(ItemId)> label;  // shown in the bar where it fits
  std::function<RichText(const TrackItem&, const timeline::TimeFormat&)> describe;
  // Set where the bars are events or parts of them. It is called off the UI thread too.
  std::function<EventIndex(ItemId)> event_of;
  // For other bars: the frame, labels or pipelines that one stands for, the narrowest last.
  std::function<std::vector<Scope>(ItemId)> scopes_of;
  QString noun;  // for totals: "draw" gives "12 draws"
  int row_height = 20;
  // For stalls: hatched, and at full strength and two pixels wide however short.
  bool hatched = false;
  // Painted underneath, and pointed at where this track has nothing.
  std::shared_ptr<Track> backdrop;
  // Set where `color` is the same for all items of a class, which makes a crowd far quicker to paint.
  struct Classes {
    std::span<const std::uint8_t> of_item;  // empty if there is one class; `color` must keep it alive
    ItemId first_id = 0;
  };
  std::optional<Classes> classes;

 private:
  QColor colorOf(ItemId id) const;
  std::vector<QRgb> colorsOf(const std::vector<timeline::Mark>& marks) const;
  void paintRows(QPainter& painter, const TrackArea& area, const timeline::LaneStack& rows) const;
  void paintRow(QPainter& painter, const TrackArea& area, const timeline::Lane& lane, int row) const;

  std::shared_ptr<const timeline::LaneStack> lanes_;
  std::shared_ptr<const timeline::LaneStack> counted_;
  std::shared_ptr<const timeline::LaneStack> lit_;
};

}  // namespace rollscope::ui
