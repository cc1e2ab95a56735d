// Text for people: counts, paths, and rich text in which what a capture says stays text.
#pragma once

#include <QStringList>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "core/base/time_format.h"
#include "core/base/units.h"
#include "ui/theme/theme.h"

class QFontMetrics;
class QImage;

namespace rollscope::ui {

QString toQString(std::string_view utf8);
QString pathToQString(const std::filesystem::path& path);
std::filesystem::path toPath(const QString& path);
std::vector<std::filesystem::path> toPaths(const QStringList& paths);

// "12,345", "1 draw" or "2 draws".
QString countText(std::uint64_t count);
QString countText(std::uint64_t count, const QString& noun);

// Shortens `text` with an ellipsis to fit `width`. A number goes whole with its unit, since a part would read as
// another.
QString elide(const QFontMetrics& metrics, const QString& text, int width, Qt::TextElideMode mode = Qt::ElideRight);

// For ticks of `clock`, which are cycles unless it is the clock of nanoseconds.
timeline::TimeFormat timeFormat(Clock clock, timeline::TimeUnit unit);
QString durationText(Ticks time, timeline::TimeUnit unit);

// Builds a tooltip or a page of details. All that goes in is escaped, so text from a capture stays text.
class RichText {
 public:
  RichText& title(const QString& text);
  RichText& heading(const QString& text);
  RichText& subheading(const QString& text);
  RichText& paragraph(const QString& text, Tone tone = Tone::kNeutral);
  RichText& note(const QString& text);
  // Consecutive rows form one table. With a `link`, the value is an anchor with that address.
  RichText& row(const QString& name, const QString& value, const QString& link = {});
  // "name  before → after", indented.
  RichText& change(const QString& name, const QString& before, const QString& after);
  RichText& swatch(const QColor& color, const QString& meaning);
  RichText& picture(const QImage& image);  // nothing if it is null
  RichText& rule();
  RichText& append(const RichText& other);

  bool empty() const { return html_.isEmpty(); }
  QString html() const;

 private:
  RichText& block(const QString& style, const QString& text);

  QString html_;
};

// A tooltip that wraps and shows `text` as it is.
QString plainTooltip(const QString& text);

}  // namespace rollscope::ui
