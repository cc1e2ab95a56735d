// A row of colours with their meanings: as many as fit, and all of them in its tooltip.
#pragma once

#include <QWidget>

#include "ui/widgets/timeline/track.h"

namespace rollscope::ui {

class Legend : public QWidget {
 public:
  struct Entry {
    QString name;
    ColorSource color;
  };

  void setEntries(std::vector<Entry> entries);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::vector<Entry> entries_;
};

}  // namespace rollscope::ui
