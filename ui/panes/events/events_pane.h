// Every event as a table, and its ready-made views: the most expensive events, barriers and pipelines.
#pragma once

#include "core/analysis/events/event_query.h"
#include "ui/document/pane.h"

class QComboBox;
class QLineEdit;
class QTreeWidget;

namespace rollscope::ui {

class ElidedLabel;
class EventTable;
class SegmentedControl;

class EventsPane : public Pane {
  Q_OBJECT

 public:
  explicit EventsPane(Document& document);

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;

 private:
  QWidget* makeControls();
  void applyPreset(int index);
  void runQuery();
  void showList(const EventRows& rows, const std::shared_ptr<const EventList>& list);
  void fillGroups(const EventRows& rows, const EventList& list);
  QString describe(const EventList& list) const;
  std::optional<EventColumn> groupColumn() const;

  SegmentedControl* preset_ = nullptr;
  QLineEdit* filter_ = nullptr;
  QComboBox* group_by_ = nullptr;
  QTreeWidget* groups_;
  EventTable* table_;
  ElidedLabel* summary_;
  std::optional<std::int64_t> only_group_;
  Job job_;
};

}  // namespace rollscope::ui
