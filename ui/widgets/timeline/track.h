// What a timeline asks of each of its bands, and the items on them.
#pragma once

#include <QColor>
#include <QRect>
#include <QString>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/time_format.h"
#include "core/timeline/lane.h"
#include "ui/theme/text.h"

class QPainter;

namespace rollscope::ui {

using timeline::ItemId;
using timeline::Time;
using timeline::TimeRange;

// Colours are asked for at each paint, so that they follow the theme.
using ColorSource = std::function<QColor()>;

class Track;

// Something on a track that can be pointed at.
struct TrackItem {
  const Track* track = nullptr;
  int row = 0;
  TimeRange range;
  ItemId id = 0;
  bool operator==(const TrackItem&) const = default;
};

// Where a track is on screen. Its top left corner is (0, 0).
struct TrackArea {
  timeline::Scale scale;
  int height = 0;
  timeline::TimeFormat format;
  // The part that is scrolled into view; a tall track need paint no more.
  int visible_top = 0;
  int visible_bottom = 0;
};

// One horizontal band of a TimelineView. Derive from it to paint something of your own.
class Track {
 public:
  explicit Track(QString name) : title(std::move(name)) {}
  virtual ~Track() = default;

  virtual int height() const = 0;
  virtual void paint(QPainter& painter, const TrackArea& area) const = 0;
  // For what has no time, such as a scale: in the last few pixels of the title's column, where x is negative.
  virtual void paintMargin(QPainter& /*painter*/, const TrackArea& /*area*/) const {}
  virtual std::optional<TrackItem> itemAt(const TrackArea& /*area*/, QPoint /*point*/) const { return std::nullopt; }
  virtual RichText tooltip(const TrackArea& /*area*/, QPoint /*point*/) const { return {}; }
  // The item before or after `time` on a row, for the arrow keys.
  virtual std::optional<TrackItem> itemBeside(int /*row*/, Time /*time*/, bool /*forward*/) const {
    return std::nullopt;
  }
  virtual int rowCount() const { return 1; }
  // The top and bottom of a row, for outlines and arrows.
  virtual std::pair<int, int> rowSpan(int /*row*/, int track_height) const { return {0, track_height}; }
  // A few words on a marked range, shown beside it: "12 stalls, 4.1 µs".
  virtual QString total(TimeRange /*range*/, const timeline::TimeFormat& /*format*/) const { return {}; }
  // A heading can be clicked to fold the tracks below it, up to the next heading.
  virtual bool isHeading() const { return false; }

  QString title;
  QString subtitle;     // under the title, where there is room
  QString help;         // the tooltip of the title
  ColorSource swatch;   // a chip of colour before the title
  bool hidden = false;  // by the user
  int max_growth = 0;   // extra height that it takes when the view has some to spare
};

using Tracks = std::vector<std::shared_ptr<Track>>;

class HeadingTrack : public Track {
 public:
  using Track::Track;
  int height() const override { return 22; }
  void paint(QPainter& /*painter*/, const TrackArea& /*area*/) const override {}
  bool isHeading() const override { return true; }

  bool folded = false;
};

}  // namespace rollscope::ui
