// A row along each buffer with races: red where workgroups race, amber where the invocations of one do.
#pragma once

#include <QWidget>

#include "ui/panes/compute/plot_card.h"
#include "ui/panes/compute/workgroup_track.h"

namespace rollscope::ui {

class ConflictStrip : public QWidget {
 public:
  // With a plot, the strip follows its x axis, taking point N for element N of each buffer.
  explicit ConflictStrip(PlotCard* plot = nullptr);

  // True if every racing buffer is an array whose length is that of the plot's curves, or a multiple of it.
  static bool linesUp(const races::CheckedDispatch& dispatch, const compute::Chart& chart);

  // Hides itself if there is nothing to show.
  void showRaces(SharedDispatch dispatch);

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

 private:
  std::size_t rowCount() const;
  int rowTop(std::size_t row) const;
  PlotCard::Span pixels() const;
  double xOf(std::size_t row, std::uint64_t offset_bytes) const;
  void paintRow(QPainter& painter, std::size_t row) const;
  RichText tooltip(QPoint point) const;

  PlotCard* plot_;
  SharedDispatch dispatch_;
};

}  // namespace rollscope::ui
