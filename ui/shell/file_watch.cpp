#include "ui/shell/file_watch.h"

#include <QDateTime>
#include <QFileInfo>

namespace rollscope::ui {

FileWatch::FileWatch(QStringList paths, std::function<void(bool gone)> on_change, QObject* parent)
    : QObject(parent), paths_(std::move(paths)), on_change_(std::move(on_change)), stamps_(stamps()) {
  quiet_.setSingleShot(true);
  quiet_.setInterval(300);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &quiet_, qOverload<>(&QTimer::start));
  // Other files in a busy folder must not put the check off for ever.
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!quiet_.isActive()) {
      quiet_.start();
    }
  });
  connect(&quiet_, &QTimer::timeout, this, &FileWatch::settle);
  watch();
}

QStringList FileWatch::stamps() const {
  QStringList stamps;
  for (const QString& path : paths_) {
    const QFileInfo file(path);
    stamps << (file.exists() ? QString("%1 %2").arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch())
                             : QString());
  }
  return stamps;
}

void FileWatch::watch() {
  for (const QString& path : paths_) {
    const QFileInfo file(path);
    // A pipe cannot be read twice.
    if (file.isFile() || file.isDir()) {
      watcher_.addPaths({path, file.path()});
    }
  }
}

void FileWatch::settle() {
  watch();
  const QStringList now = stamps();
  if (now != stamps_) {
    stamps_ = now;
    on_change_(now.contains(QString()));
  }
}

}  // namespace rollscope::ui
