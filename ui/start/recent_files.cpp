#include "ui/start/recent_files.h"

#include <QFileInfo>
#include <QSettings>

namespace rollscope::ui {
namespace {

constexpr const char* kRecentKey = "recentCaptures";
constexpr qsizetype kMaxRecent = 8;

}  // namespace

QList<QStringList> recentCaptures() {
  QList<QStringList> captures;
  for (const QVariant& entry : QSettings().value(kRecentKey).toList()) {
    if (const QStringList paths = entry.toStringList(); !paths.isEmpty() && QFileInfo::exists(paths.first())) {
      captures << paths;
    }
  }
  return captures;
}

void rememberCapture(const QStringList& paths) {
  QVariantList entries{QVariant(paths)};
  for (const QStringList& older : recentCaptures()) {
    if (older != paths && entries.size() < kMaxRecent) {
      entries << QVariant(older);
    }
  }
  QSettings().setValue(kRecentKey, entries);
}

void forgetRecentCaptures() { QSettings().remove(kRecentKey); }

}  // namespace rollscope::ui
