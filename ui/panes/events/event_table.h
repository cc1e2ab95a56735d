// The rows that a query gave. Nothing here walks them all.
#pragma once

#include <QAbstractTableModel>
#include <QTableView>
#include <QTimer>

#include "core/analysis/events/event_query.h"
#include "ui/document/document.h"

namespace rollscope::ui {

class EventTableModel : public QAbstractTableModel {
 public:
  EventTableModel(const Document& document, QObject* parent);

  void setList(EventRows rows, std::shared_ptr<const EventList> list);
  const EventRows& rows() const { return rows_; }
  const std::shared_ptr<const EventList>& list() const { return list_; }
  bool isFilling() const { return filler_.isActive(); }

  // In the unit that the user chose; "unknown" if empty.
  QString durationText(std::optional<double> ns) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  QString textOf(const EventRef& event, EventColumn column) const;
  timeline::TimeFormat timeFormat() const;
  void announceMoreRows();

  const Document& document_;
  EventRows rows_;
  std::shared_ptr<const EventList> list_ = std::make_shared<EventList>();
  int announced_ = 0;
  QTimer filler_;
};

// Stays responsive with millions of rows: copying, saving and finding a row run off the UI thread.
class EventTable : public QTableView {
  Q_OBJECT

 public:
  explicit EventTable(const Document& document);

  EventTableModel& events() const { return *model_; }
  void showEventRow(std::optional<EventIndex> event);

 signals:
  void eventChosen(rollscope::EventIndex event);

 private:
  void copySelection();
  void saveAll();

  const Document& document_;
  EventTableModel* model_;
  bool following_ = false;
  Job copy_job_;
  Job save_job_;
  Job find_job_;
};

}  // namespace rollscope::ui
