// The captures that were opened last, newest first, kept between runs. Each is a list of paths,
// since thread traces may come as several files.
#pragma once

#include <QStringList>

namespace rollscope::ui {

QList<QStringList> recentCaptures();
void rememberCapture(const QStringList& paths);
void forgetRecentCaptures();

}  // namespace rollscope::ui
