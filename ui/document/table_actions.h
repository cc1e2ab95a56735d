// Gives a table or tree of modest size a context menu with "Copy" (also Ctrl+C) and "Save as CSV…".
#pragma once

#include <QString>

class QAbstractItemView;

namespace rollscope::ui {

class Document;

void addTableActions(QAbstractItemView& view, const Document& document);

// The header and all rows, or only the selected ones, as they are shown.
QString tableAsCsv(const QAbstractItemView& view, bool only_selected);

}  // namespace rollscope::ui
