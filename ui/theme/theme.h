// The light and dark colours, by role.
#pragma once

#include <QColor>
#include <array>
#include <cstddef>
#include <cstdint>

namespace rollscope::ui {

enum class ThemeChoice : std::uint8_t { kSystem, kLight, kDark };

// What a message means to the user.
enum class Tone : std::uint8_t { kNeutral, kGood, kInfo, kWarning, kCritical };

// Colours by role. Read them when painting, not before: the theme can change while the window is
// open, and each widget then gets a QEvent::PaletteChange.
struct Theme {
  bool dark = false;
  QColor window;   // behind cards
  QColor surface;  // cards, tables, timelines
  QColor raised;   // headers, hovered rows
  QColor border;
  QColor grid;
  QColor text;
  QColor muted;  // secondary text
  QColor accent;
  QColor selection;  // behind selected text
  QColor stall;      // with a hatch, and for nothing else
  QColor idle;
  QColor barrier;
  QColor neutral;  // a bar whose colour means nothing
  std::array<QColor, 5> tones;
  // Okabe and Ito's colours, which stay apart under the common kinds of colour blindness, by hue.
  std::array<QColor, 7> rainbow;

  QColor tone(Tone which) const { return tones.at(static_cast<std::size_t>(which)); }
  // Context 0 holds clear state and dispatches, and is grey.
  QColor context(std::size_t id) const { return id == 0 ? neutral : rainbow.at((id - 1) % rainbow.size()); }
  // For pipelines, labels, chart series and the like. Neighbours differ most; it repeats after 14.
  QColor category(std::size_t index) const;
};

const Theme& theme();

// Styles the whole application.
void applyTheme(ThemeChoice choice);

// `amount` 0 gives `from`, 1 gives `to`.
QColor mix(const QColor& from, const QColor& to, double amount);
QColor withAlpha(QColor color, double alpha);
// Black or white, whichever reads better.
QColor textColorOn(const QColor& background);

}  // namespace rollscope::ui
