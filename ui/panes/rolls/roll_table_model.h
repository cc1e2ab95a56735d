// The draws behind a cause.
#pragma once

#include <QAbstractTableModel>

#include "core/analysis/rolls/roll_list.h"
#include "ui/document/document.h"

namespace rollscope::ui {

class RollTableModel : public QAbstractTableModel {
 public:
  enum Column : std::uint8_t { kEvent, kStall, kContext, kFrame, kLabel, kCause, kColumnCount };

  RollTableModel(const Document& document, QObject* parent) : QAbstractTableModel(parent), document_(document) {}

  // The rolls must be of the document's snapshot.
  void setRolls(std::vector<ListedRoll> rolls);
  EventIndex eventAt(int row) const { return rolls_[row].event; }
  // -1 if it is not listed.
  int rowOf(EventIndex event) const;

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  QString textOf(const ListedRoll& roll, int column) const;
  std::uint64_t sortKey(const ListedRoll& roll, int column) const;
  std::uint8_t bankOf(const EventRef& event) const;

  const Document& document_;
  Snapshot snapshot_;
  std::vector<ListedRoll> rolls_;
};

}  // namespace rollscope::ui
