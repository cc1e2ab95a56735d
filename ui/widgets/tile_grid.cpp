#include "ui/widgets/tile_grid.h"

#include <QGridLayout>
#include <algorithm>
#include <utility>

namespace rollscope::ui {

TileGrid::TileGrid(int narrowest, int most_columns)
    : grid_(new QGridLayout(this)), narrowest_(narrowest), most_columns_(most_columns) {
  grid_->setContentsMargins(0, 0, 0, 0);
  grid_->setSpacing(10);
  grid_->setSizeConstraint(QLayout::SetNoConstraint);
}

void TileGrid::add(QWidget* tile) {
  tiles_.push_back(tile);
  columns_ = 0;
  wrap();
}

int TileGrid::tileWidth() const {
  int widest = narrowest_;
  for (const QWidget* tile : tiles_) {
    widest = std::max(widest, tile->minimumSizeHint().width());
  }
  return widest;
}

QSize TileGrid::minimumSizeHint() const { return {tileWidth(), grid_->minimumSize().height()}; }

void TileGrid::resizeEvent(QResizeEvent* /*event*/) { wrap(); }

void TileGrid::wrap() {
  const int count = static_cast<int>(tiles_.size());
  const int fit = (width() + grid_->spacing()) / (tileWidth() + grid_->spacing());
  const int columns = std::max(1, std::min(fit, most_columns_ > 0 ? most_columns_ : count));
  if (std::exchange(columns_, columns) == columns) {
    return;
  }
  for (int index = 0; index < count; ++index) {
    grid_->removeWidget(tiles_[index]);
    grid_->addWidget(tiles_[index], index / columns, index % columns);
  }
  for (int column = 0; column < std::max(columns, grid_->columnCount()); ++column) {
    grid_->setColumnStretch(column, column < columns ? 1 : 0);
  }
  updateGeometry();
}

}  // namespace rollscope::ui
