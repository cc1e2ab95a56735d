// The events that stand out in every timeline of one capture: those that the search found, and the bookmarks.
#pragma once

#include <QObject>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "core/model/schedule.h"

namespace rollscope::ui {

class EventMarks : public QObject {
  Q_OBJECT

 public:
  using Matches = std::shared_ptr<const std::vector<EventIndex>>;

  // In order. Null while there is no search.
  const Matches& matches() const { return matches_; }
  void setMatches(Matches found) {
    if (found != matches_) {
      matches_ = std::move(found);
      emit matchesChanged();
    }
  }

  // After a reload, some may lie past the last event.
  const std::set<EventIndex>& bookmarks() const { return bookmarks_; }
  void toggleBookmark(EventIndex event) {
    if (bookmarks_.erase(event) == 0) {
      bookmarks_.insert(event);
    }
    emit bookmarksChanged();
  }

 signals:
  void matchesChanged();
  void bookmarksChanged();

 private:
  Matches matches_;
  std::set<EventIndex> bookmarks_;
};

}  // namespace rollscope::ui
