// A bar for each frame, as tall as the frame is long, with the time lost to stalls in colour. Where
// frames outnumber pixels, a bar stands for the worst of its frames.
#pragma once

#include <QWidget>

#include "ui/document/document.h"

namespace rollscope::ui {

class FrameStrip : public QWidget {
 public:
  explicit FrameStrip(Document& document);

  // The middle of a frame's bar.
  QPoint pointOf(std::size_t frame) const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  // In cycles where there is a verdict, else in measured nanoseconds, else in events.
  struct Cost {
    std::int64_t lost = 0;
    std::int64_t total = 0;
    bool operator>(const Cost& other) const { return lost != other.lost ? lost > other.lost : total > other.total; }
  };

  const std::vector<FrameSummary>& frames() const { return document_.report().frames; }
  Cost costOf(std::size_t frame) const;
  std::int64_t fullHeightCost() const;
  std::size_t barCount() const;
  double pitch() const;
  std::size_t worstOfBar(std::size_t bar) const;
  std::size_t frameAt(double x) const;

  Document& document_;
};

// The strip, with the number of the selected frame and buttons to step and to go to the worst.
QWidget* makeFrameBar(Document& document);

}  // namespace rollscope::ui
