// A pass's picture, as large as fits, over a line that says what it is.
#pragma once

#include <QImage>
#include <QWidget>

namespace rollscope::ui {

class PictureView : public QWidget {
 public:
  PictureView();

  // With a null image, only the caption shows.
  void setPicture(QImage image, const QString& caption);
  const QImage& picture() const { return image_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QImage image_;
};

}  // namespace rollscope::ui
