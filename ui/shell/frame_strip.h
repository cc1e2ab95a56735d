// A bar for each frame, as tall as the frame is long, with the time lost to stalls in colour. Where
// frames outnumber pixels, a bar stands for the worst of its frames. What lies outside the scope is faint.
#pragma once

#include <QWidget>
#include <optional>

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
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  // In cycles where there is a verdict, else in measured nanoseconds, else in events.
  struct Cost {
    std::int64_t lost = 0;
    std::int64_t total = 0;
    bool operator>(const Cost& other) const { return lost != other.lost ? lost > other.lost : total > other.total; }
  };

  const std::vector<FrameSummary>& frames() const { return document_.snapshot().whole_report->frames; }
  // A place in frames(), for an index into the scope's.
  std::size_t placeOf(std::size_t in_scope) const;
  // The other way round; none for a frame beyond the scope.
  std::optional<std::size_t> inScope(std::size_t frame) const;
  void narrowTo(std::size_t first, std::size_t last);
  Cost costOf(const FrameSummary& summary) const;
  Cost costOf(std::size_t frame) const { return costOf(frames()[frame]); }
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
