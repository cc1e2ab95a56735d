#include "ui/shell/start/recent_files.h"

#include <QFileInfo>
#include <QSettings>

namespace rollscope::ui {
namespace {

constexpr const char* kRecentGroup = "recent";
constexpr qsizetype kMaxRecent = 8;

QString recentKey(qsizetype index) { return QString("%1/%2").arg(kRecentGroup).arg(index + 1); }

}  // namespace

QList<QStringList> recentCaptures() {
  QList<QStringList> captures;
  const QSettings settings;
  for (qsizetype index = 0; index < kMaxRecent; ++index) {
    const QStringList paths = settings.value(recentKey(index)).toStringList();
    if (!paths.isEmpty() && QFileInfo::exists(paths.first())) {
      captures << paths;
    }
  }
  return captures;
}

void rememberCapture(const QStringList& paths) {
  QList<QStringList> captures = recentCaptures();
  captures.removeAll(paths);
  captures.prepend(paths);
  QSettings settings;
  settings.remove(kRecentGroup);
  for (qsizetype index = 0; index < std::min(captures.size(), kMaxRecent); ++index) {
    // Qt writes a list of one as an opaque blob.
    const QStringList& entry = captures[index];
    settings.setValue(recentKey(index), entry.size() == 1 ? QVariant(entry.first()) : QVariant(entry));
  }
}

void forgetRecentCaptures() { QSettings().remove(kRecentGroup); }

}  // namespace rollscope::ui
