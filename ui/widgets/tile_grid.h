// Tiles of equal width, in as many columns as fit.
#pragma once

#include <QWidget>
#include <vector>

class QGridLayout;

namespace rollscope::ui {

class TileGrid : public QWidget {
 public:
  // No tile gets less than `narrowest` pixels, nor less than the widest of them needs. With no `most_columns`,
  // there are at most as many columns as tiles.
  explicit TileGrid(int narrowest, int most_columns = 0);

  void add(QWidget* tile);
  QSize minimumSizeHint() const override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  int tileWidth() const;
  void wrap();

  QGridLayout* grid_;
  std::vector<QWidget*> tiles_;
  int narrowest_;
  int most_columns_;
  int columns_ = 0;
};

}  // namespace rollscope::ui
