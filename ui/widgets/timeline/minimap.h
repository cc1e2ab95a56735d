// The whole extent in small, with the part in view framed. Click or drag to go there.
#pragma once

#include <QPixmap>
#include <QWidget>

#include "ui/widgets/timeline/time_axis.h"
#include "ui/widgets/timeline/track.h"

namespace rollscope::ui {

class Minimap : public QWidget {
 public:
  Minimap(std::shared_ptr<TimeAxis> axis, QWidget* parent);

  // The tracks share the height equally.
  void setTracks(Tracks tracks);
  void invalidate();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  timeline::Scale scale() const { return {axis_->extent(), width()}; }
  void paintTracks();

  std::shared_ptr<TimeAxis> axis_;
  Tracks tracks_;
  QPixmap picture_;
  TimeRange pictured_;
  Time grab_offset_ = 0;
};

}  // namespace rollscope::ui
