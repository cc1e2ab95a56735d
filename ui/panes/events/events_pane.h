// Every event as a table, and its ready-made views: the most expensive events, barriers and pipelines.
#pragma once

#include "ui/document/pane.h"

namespace rollscope::ui {

class TableWidget;

class EventsPane : public Pane {
 public:
  explicit EventsPane(Document& document);

 protected:
  void rebuild() override;

 private:
  TableWidget* table_;
};

}  // namespace rollscope::ui
