// Saves what the window shows, whole or not at all, and never over an open capture.
#pragma once

#include <QStringList>
#include <functional>

#include "capture_format/support/result.h"
#include "core/output/table_writers.h"

class QWidget;

namespace rollscope::ui {

class Document;

// Empty if the user cancels. A name with no ending gets that of `suggestion`.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion);

// The files of every capture that is open in the document's window.
QStringList openPaths(const Document& document);

// Whole or not at all, and never over one of `inputs`.
Status saveFile(const QString& path, const QStringList& inputs, const std::function<void(const WriteOut&)>& write);

// Likewise, a PNG of `widget`.
Status writePicture(QWidget& widget, const QString& path, const QStringList& inputs);

void warnUnlessSaved(QWidget* parent, const Status& saved);

}  // namespace rollscope::ui
