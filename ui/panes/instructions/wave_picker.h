// A histogram of a kernel's waves by their length, from which one can be picked.
#pragma once

#include <QWidget>
#include <cstddef>
#include <functional>
#include <optional>

#include "core/timeline/timed_waves.h"

namespace rollscope::ui {

// A click picks a bar's waves in turn. Left, Right, Home and End go through all by their length.
class WavePicker : public QWidget {
 public:
  explicit WavePicker(std::function<void(std::size_t wave)> on_pick);

  void setHistogram(isa::WaveHistogram histogram);
  const isa::WaveHistogram& histogram() const { return histogram_; }
  // Does not call `on_pick`.
  void setPicked(std::optional<std::size_t> wave);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  using Bin = isa::WaveHistogram::Bin;

  QRectF columnOf(std::size_t bin) const;
  const Bin* binAt(QPoint point) const;  // null if there is none, or it is empty
  bool holdsPicked(const Bin& bin) const { return rank_ >= bin.first && rank_ < bin.first + bin.count; }

  std::function<void(std::size_t)> on_pick_;
  isa::WaveHistogram histogram_;
  std::optional<std::size_t> rank_;
};

}  // namespace rollscope::ui
