// Calls back once files have changed or gone, and then been left alone for a moment. It follows a file that
// is replaced, as an atomic write does, or removed and made again.
#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <functional>

namespace rollscope::ui {

class FileWatch : public QObject {
 public:
  FileWatch(QStringList paths, std::function<void(bool gone)> on_change, QObject* parent);

 private:
  QStringList stamps() const;
  void watch();
  void settle();

  QStringList paths_;
  std::function<void(bool gone)> on_change_;
  QStringList stamps_;
  QFileSystemWatcher watcher_;
  QTimer quiet_;
};

}  // namespace rollscope::ui
