// A bar for each frame, as tall as one of its figures, with lines at that figure's percentiles. Where frames
// outnumber pixels, a bar stands for the worst of its frames. What lies outside the scope is faint.
#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "core/timeline/frame_trend.h"
#include "ui/document/document.h"

namespace rollscope::ui {

class FrameStrip : public QWidget {
 public:
  explicit FrameStrip(Document& document);

  // While the capture lacks it, the strip shows the first that it has.
  void setFigure(FrameFigure figure);
  FrameFigure figure() const { return figure_; }
  // Of the scope's frames or, if it has just one, of all.
  const std::optional<FrameTrend>& trend() const { return trend_; }

  // The middle of a frame's bar; beyond the strip for one that is out of view.
  QPoint pointOf(std::size_t frame) const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  // A loss is painted as a part of the modelled frame. Any other figure is the total.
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

  void refresh();
  void revealCurrent();
  void zoom(double factor, double x);
  // Keeps the view inside the capture, and works out its bars.
  void setView(double first, double count);
  std::int64_t fullHeightCost() const;
  double pitch() const;
  std::size_t frameAt(double x) const;
  void paintMarks(QPainter& painter) const;

  Document& document_;
  FrameFigure wanted_figure_ = FrameFigure::kLoss;
  FrameFigure figure_ = FrameFigure::kEvents;
  std::optional<FrameTrend> trend_;
  double first_ = 0;  // the frames in view
  std::size_t count_ = 0;
  bool zoomed_ = false;
  std::vector<std::size_t> bars_;  // the frame that each stands for
};

// The strip, with the number of the selected frame, the choice of figure, its percentiles, and buttons to step and to
// go to the worst.
QWidget* makeFrameBar(Document& document);

}  // namespace rollscope::ui
