// Icons are painted, so they are sharp at any scale and follow the theme.
#pragma once

#include <QIcon>
#include <QWidget>
#include <cstdint>
#include <functional>

#include "ui/theme/theme.h"

class QToolButton;

namespace rollscope::ui {

enum class Glyph : std::uint8_t {
  kBack,
  kForward,
  kClose,
  kSidePanel,
  kSplit,
  kSwap,
  kSearch,
  kZoomIn,
  kZoomOut,
  kFit,
  kLogo
};

QIcon makeIcon(Glyph glyph);

// `name` is its tooltip and its accessible name.
QToolButton* makeIconButton(Glyph glyph, const QString& name, std::function<void()> on_click);
// A small cross.
QToolButton* makeCloseButton(const QString& name, std::function<void()> on_click);

// A shape that tells the tone without its colour: a tick, an "i", a triangle or a cross.
class ToneIcon : public QWidget {
 public:
  ToneIcon(Tone tone, int size);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Tone tone_;
};

}  // namespace rollscope::ui
