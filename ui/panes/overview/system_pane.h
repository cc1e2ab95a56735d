// What a capture says about the GPU, the host and the way it was recorded.
#pragma once

#include "ui/document/pane.h"

class QScrollArea;

namespace rollscope::ui {

class SystemPane : public Pane {
 public:
  explicit SystemPane(Document& document) : Pane(document) {}

 protected:
  void rebuild() override;

 private:
  QScrollArea* page_ = nullptr;
};

}  // namespace rollscope::ui
