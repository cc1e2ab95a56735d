#include "ui/document/job.h"

#include <malloc.h>

#include <QCoreApplication>
#include <QThreadPool>

namespace rollscope::ui {
namespace {

// Counted on the UI thread.
int running_jobs = 0;

void onUiThread(std::function<void()> action) {
  QMetaObject::invokeMethod(QCoreApplication::instance(), std::move(action), Qt::QueuedConnection);
}

}  // namespace

void Job::Channel::post(std::function<void()> action) const {
  onUiThread([channel = *this, action = std::move(action)] {
    if (!channel.cancelled()) {
      action();
    }
  });
}

void Job::stream(std::function<void(const Channel&)> work) {
  // With a heap of its own, each thread of the pool would hold on to the last frames that it paged in.
  mallopt(M_ARENA_MAX, 1);
  cancel();
  ++running_jobs;
  // Long loads must not hold up the short jobs of other captures.
  QThreadPool* pool = QThreadPool::globalInstance();
  pool->setMaxThreadCount(std::max(pool->maxThreadCount(), 8));
  pool->start([channel = channel_, work = std::move(work)] {
    if (!channel.cancelled()) {
      work(channel);
    }
    onUiThread([] { --running_jobs; });
  });
}

void Job::cancel() {
  *channel_.cancelled_ = true;
  channel_ = {};
}

void finishJobs() {
  // Laying out and showing widgets takes a few rounds of events, and may start more jobs.
  for (int quiet_rounds = 0; quiet_rounds < 4;) {
    QCoreApplication::processEvents(running_jobs > 0 ? QEventLoop::WaitForMoreEvents : QEventLoop::AllEvents);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    quiet_rounds = running_jobs > 0 ? 0 : quiet_rounds + 1;
  }
}

}  // namespace rollscope::ui
