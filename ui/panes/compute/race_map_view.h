// A row for each workgroup, with the parts of one buffer on which it races.
#pragma once

#include <QWidget>

#include "core/analysis/kernels/race_list.h"

namespace rollscope::ui {

class RaceMapView : public QWidget {
 public:
  RaceMapView();

  void showMap(races::RaceMap map);
  const races::RaceMap& map() const { return map_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  races::RaceMap map_;
};

}  // namespace rollscope::ui
