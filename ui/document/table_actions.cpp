#include "ui/document/table_actions.h"

#include <QAbstractItemView>
#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

#include "core/base/safe_text.h"
#include "ui/document/save_file.h"
#include "ui/theme/text.h"

namespace rollscope::ui {
namespace {

QString csvLine(int columns, const std::function<QVariant(int)>& cell) {
  QStringList cells;
  for (int column = 0; column < columns; ++column) {
    cells << toQString(csvCell(cell(column).toString().toStdString()));
  }
  return cells.join(',') + '\n';
}

QString csvRows(const QAbstractItemView& view, const QModelIndex& parent, bool only_selected) {
  const QAbstractItemModel& model = *view.model();
  QString text;
  for (int row = 0; row < model.rowCount(parent); ++row) {
    const QModelIndex first = model.index(row, 0, parent);
    if (!only_selected || view.selectionModel()->isSelected(first)) {
      text += csvLine(model.columnCount(), [&](int column) { return first.siblingAtColumn(column).data(); });
    }
    text += csvRows(view, first, only_selected);
  }
  return text;
}

void saveCsv(QAbstractItemView& view, const Document& document) {
  if (const QString path = askWhereToSave(&view, "Save the table", "table.csv"); !path.isEmpty()) {
    warnUnlessSaved(&view, saveFile(path, tableAsCsv(view, false).toUtf8(), openPaths(document)));
  }
}

}  // namespace

QString tableAsCsv(const QAbstractItemView& view, bool only_selected) {
  const QAbstractItemModel& model = *view.model();
  return csvLine(model.columnCount(), [&](int column) { return model.headerData(column, Qt::Horizontal); }) +
         csvRows(view, {}, only_selected);
}

void addTableActions(QAbstractItemView& view, const Document& document) {
  view.setContextMenuPolicy(Qt::ActionsContextMenu);
  view.addAction("Copy", QKeySequence::Copy, &view,
                 [&view] { QGuiApplication::clipboard()->setText(tableAsCsv(view, true)); })
      ->setShortcutContext(Qt::WidgetShortcut);
  view.addAction("Save as CSV…", &view, [&view, &document] { saveCsv(view, document); });
}

}  // namespace rollscope::ui
