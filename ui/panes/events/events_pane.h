// The events as a tree by label, pipeline, context or submit, or as a list: all, the most expensive or the barriers.
#pragma once

#include "ui/document/pane.h"

namespace rollscope::ui {

class TableWidget;

class EventsPane : public Pane {
 public:
  explicit EventsPane(Document& document);

 protected:
  void rebuild() override;
  bool showsAllBlocks() const override { return true; }

 private:
  TableWidget* table_;
};

}  // namespace rollscope::ui
