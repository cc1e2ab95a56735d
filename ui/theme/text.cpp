#include "ui/theme/text.h"

#include <QBuffer>
#include <QFontMetrics>
#include <QImage>
#include <QRegularExpression>
#include <algorithm>

namespace rollscope::ui {
namespace {

constexpr QLatin1StringView kTableEnd("</table>");

QString escaped(const QString& text) { return text.toHtmlEscaped().replace('\n', "<br>"); }

}  // namespace

QString toQString(std::string_view utf8) { return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size())); }

// A name that is not UTF-8 keeps its high bytes as lone surrogates, which no text holds.
constexpr char16_t kRawByteBase = 0xDC00;

QString pathToQString(const std::filesystem::path& path) {
  QString text = QString::fromStdString(path.native());
  if (text.toStdString() != path.native()) {
    text.clear();
    for (const unsigned char byte : path.native()) {
      text += QChar(byte < 0x80 ? byte : kRawByteBase + byte);
    }
  }
  return text;
}

std::filesystem::path toPath(const QString& path) {
  std::string bytes;
  for (qsizetype at = 0; at < path.size(); at += path[at].isHighSurrogate() ? 2 : 1) {
    bytes += path[at].isLowSurrogate() ? std::string(1, static_cast<char>(path[at].cell()))
                                       : path.mid(at, path[at].isHighSurrogate() ? 2 : 1).toStdString();
  }
  return bytes;
}

std::vector<std::filesystem::path> toPaths(const QStringList& paths) {
  std::vector<std::filesystem::path> converted;
  for (const QString& path : paths) {
    converted.push_back(toPath(path));
  }
  return converted;
}

QString countText(std::uint64_t count) { return toQString(timeline::groupDigits(static_cast<double>(count))); }

QString countText(std::uint64_t count, const QString& noun) {
  const bool sibilant = noun.endsWith("ch") || noun.endsWith('s');
  return countText(count) + ' ' + noun + (count == 1 ? "" : sibilant ? "es" : "s");
}

QString elide(const QFontMetrics& metrics, const QString& text, int width, Qt::TextElideMode mode) {
  QString shown = metrics.elidedText(text, mode, width);
  if (shown == text || shown.isEmpty()) {
    return shown;
  }
  qsizetype head = std::mismatch(shown.cbegin(), shown.cend(), text.begin(), text.end()).first - shown.cbegin();
  qsizetype tail = text.size() - std::max<qsizetype>(shown.size() - head - 1, 0);
  static const QRegularExpression number(R"([-+]?\d+([.,]\d+)*(e[-+]?\d+)?(%| ([nµm]?s|cycles?|[kMG]i?B)\b)?)");
  for (auto numbers = number.globalMatch(text); numbers.hasNext();) {
    const QRegularExpressionMatch found = numbers.next();
    head = found.capturedStart() < head && head < found.capturedEnd() ? found.capturedStart() : head;
    tail = found.capturedStart() < tail && tail < found.capturedEnd() ? found.capturedEnd() : tail;
  }
  return text.left(head) + QChar(0x2026) + text.mid(tail);
}

timeline::TimeFormat timeFormat(Clock clock, timeline::TimeUnit unit) {
  const bool is_cycles = clock.hz > 0 && clock.hz != Clock::kNanosecondHz;
  return {is_cycles ? timeline::TickRate::cycles(static_cast<double>(clock.hz)) : timeline::TickRate::nanoseconds(),
          unit};
}

QString durationText(Ticks time, timeline::TimeUnit unit) {
  return toQString(timeFormat(time.clock, unit).duration(time.count));
}

RichText& RichText::block(const QString& style, const QString& text) {
  html_ += "<p style='" + style + "'>" + escaped(text) + "</p>";
  return *this;
}

RichText& RichText::title(const QString& text) { return block("margin:0 0 3px 0; font-weight:bold", text); }

RichText& RichText::heading(const QString& text) { return block("margin:14px 0 3px 0; font-weight:bold", text); }

RichText& RichText::paragraph(const QString& text, Tone tone) {
  return block("margin:3px 0; color:" + (tone == Tone::kNeutral ? theme().text : theme().tone(tone)).name(), text);
}

RichText& RichText::note(const QString& text) { return block("margin:3px 0; color:" + theme().muted.name(), text); }

RichText& RichText::row(const QString& name, const QString& value, const QString& link) {
  if (html_.endsWith(kTableEnd)) {
    html_.chop(kTableEnd.size());
  } else {
    html_ += "<table cellspacing='0' cellpadding='1'>";
  }
  QString shown = escaped(value);
  if (!link.isEmpty()) {
    shown = "<a style='text-decoration:none; color:" + theme().accent.name() + "' href=\"" + link.toHtmlEscaped() +
            "\">" + shown + "</a>";
  }
  html_ += "<tr><td style='padding-right:10px; color:" + theme().muted.name() + "'>" + escaped(name) + "</td><td>" +
           shown + "</td></tr>" + kTableEnd;
  return *this;
}

RichText& RichText::subheading(const QString& text) { return block("margin:3px 0 0 0", text); }

RichText& RichText::change(const QString& name, const QString& before, const QString& after) {
  html_ += "<p style='margin:1px 0 0 10px; color:" + theme().muted.name() + "'>" +
           escaped(name.isEmpty() ? before : name + ": " + before) + " → <span style='color:" + theme().accent.name() +
           "'>" + escaped(after) + "</span></p>";
  return *this;
}

RichText& RichText::swatch(const QColor& color, const QString& meaning) {
  html_ += "<p style='margin:1px 0; white-space:pre'><span style='color:" + color.name() + "'>■</span> " +
           escaped(meaning) + "</p>";
  return *this;
}

RichText& RichText::picture(const QImage& image) {
  if (QBuffer png; !image.isNull() && image.save(&png, "PNG")) {
    html_ += "<p style='margin:4px 0'><img src='data:image/png;base64," + png.data().toBase64() + "'></p>";
  }
  return *this;
}

RichText& RichText::rule() {
  html_ += "<hr style='background-color:" + theme().border.name() + "'>";
  return *this;
}

RichText& RichText::append(const RichText& other) {
  html_ += other.html_;
  return *this;
}

QString RichText::html() const { return empty() ? QString() : "<qt>" + html_ + "</qt>"; }

QString plainTooltip(const QString& text) { return text.isEmpty() ? QString() : "<qt>" + escaped(text) + "</qt>"; }

}  // namespace rollscope::ui
