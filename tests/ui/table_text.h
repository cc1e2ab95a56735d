// What a table widget shows, and what it copies, as text for tests to search.
#pragma once

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <string>

#include "ui/document/job.h"
#include "ui/tables/table_grid.h"

namespace rollscope::ui {

// A line for each line, with | after each cell.
inline std::string shownIn(const TableGrid& grid) {
  QString text;
  for (int line = 0; line < grid.table().rowCount(); ++line) {
    for (int section = 0; section < grid.table().columnCount(); ++section) {
      text += grid.table().index(line, section).data().toString() + '|';
    }
    text += '\n';
  }
  return text.toStdString();
}

inline QModelIndex cellIn(const TableGrid& grid, int line, std::string_view key) {
  int section = 0;
  while (section < grid.table().columnCount() && grid.table().columnIn(section).key != key &&
         grid.table().columnIn(section).title != key) {
    ++section;
  }
  return grid.table().index(line, section);
}

inline std::string shownIn(const TableGrid& grid, int line, std::string_view key) {
  return cellIn(grid, line, key).data().toString().toStdString();
}

inline std::string copiedFrom(const TableGrid& grid) {
  grid.actions().at(0)->trigger();
  finishJobs();
  return QGuiApplication::clipboard()->text().toStdString();
}

}  // namespace rollscope::ui
