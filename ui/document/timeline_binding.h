// Ties a timeline to its document. It dims what lies outside the scope or the search, flags the bookmarks, and makes a
// marked range or a bar the scope.
#pragma once

#include <QObject>
#include <functional>
#include <optional>
#include <vector>

#include "ui/document/document.h"
#include "ui/widgets/timeline/timeline_view.h"

namespace rollscope::ui {

// It finds the events through IntervalTrack::event_of.
class TimelineBinding : public QObject {
 public:
  using ItemOf = std::function<std::optional<TrackItem>(EventIndex)>;

  // The view owns it.
  TimelineBinding(Document& document, TimelineView& view, ItemOf item_of);

  // Brings `item`, which is the event's, into view with the events just before and after it.
  void reveal(const TrackItem& item, EventIndex event) const;
  // Off where the axis is not the one that events' times are on, so that a range of it can be no scope.
  void allowRangeScope(bool allowed);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void dim();
  void showScope(const timeline::Lane& lit);
  void flagBookmarks();
  std::vector<Scope> partsChosen() const;
  void fillMenu(QMenu& menu);
  std::optional<EventIndex> highlightedEvent() const;

  Document& document_;
  TimelineView& view_;
  ItemOf item_of_;
  Scope shown_scope_;
  bool range_scope_allowed_ = true;
  Job job_;
};

}  // namespace rollscope::ui
