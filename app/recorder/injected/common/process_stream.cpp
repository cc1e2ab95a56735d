#include "app/recorder/injected/common/process_stream.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <string>
#include <utility>

#include "app/recorder/injected/common/deferred_quit.h"
#include "app/recorder/injected/common/quiet_thread.h"

namespace rollscope::recorder {
namespace {

constexpr int kFastZstdLevel = -1;
constexpr std::chrono::milliseconds kWritePeriod(50);
constexpr unsigned kPeriodsPerLauncherCheck = 5;
// A program that outruns the thread does the writing itself, so memory stays bounded.
constexpr std::size_t kMaxQueuedBytes = std::size_t{16} << 20;
constexpr std::size_t kBytesPerCommand = 64;
// A program that is killed within its first period still leaves a capture.
constexpr std::uint64_t kBatchesWrittenAtOnce = 16;

// Never freed: other threads may still submit while the program exits.
std::atomic<ProcessStream*> current_stream;
std::atomic<bool> stream_was_tried;

__attribute__((constructor)) void forgetStreamInChildren() {
  pthread_atfork(nullptr, nullptr, [] {
    current_stream = nullptr;
    stream_was_tried = false;
  });
}

// The lowest priority runs last.
__attribute__((destructor(101))) void finishStreamAtUnload() {
  if (ProcessStream* stream = current_stream) {
    stream->finish();
  }
}

// The kernel ends only the launcher's own child, which may be a script.
void endOrphanedProgram() {
  kill(getpid(), SIGTERM);
  std::this_thread::sleep_for(kTimeToEnd);
  kill(getpid(), SIGKILL);
}

// Mapped, since a program may close any descriptor.
std::atomic<std::uint32_t>* mapFrameCounter(const std::string& stream_path) {
  const int file = open((stream_path + kFrameCounterSuffix).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  const std::uint32_t zero = 0;
  void* const word = write(file, &zero, sizeof zero) == sizeof zero
                         ? mmap(nullptr, sizeof zero, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                         : MAP_FAILED;
  close(file);
  return word != MAP_FAILED ? static_cast<std::atomic<std::uint32_t>*>(word) : nullptr;
}

}  // namespace

ProcessStream* ProcessStream::get(StreamKind kind) {
  static std::mutex mutex;
  if (!stream_was_tried) {
    const std::scoped_lock lock(mutex);
    if (std::string path = stream_was_tried ? "" : createStreamFile(kind); !path.empty()) {
      current_stream = new ProcessStream(std::move(path));
    }
    stream_was_tried = true;
  }
  return current_stream;
}

ProcessStream::ProcessStream(std::string path)
    : frame_counter_(switchIsOn(kTriggerVariable) ? mapFrameCounter(path) : nullptr),
      file_(std::move(path)),
      writer_([this](Bytes bytes) { return file_.append(bytes); }, kFastZstdLevel) {
  writer_.leaveIndexEmpty();
  thread_ = startQuietThread([this] { writeUntilFinished(); });
}

void ProcessStream::add(rscap::Batch batch) {
  const std::size_t bytes = batch.packets.size_bytes() + batch.commands.size() * kBytesPerCommand;
  enqueue(std::move(batch), bytes);
  if (++batches_ <= kBatchesWrittenAtOnce) {
    flush();
  }
}

void ProcessStream::showFrame(std::uint32_t frame) {
  if (frame_counter_ != nullptr) {
    *frame_counter_ = frame;
  }
}

void ProcessStream::endFrame(std::uint32_t frame) {
  whole_frames_ += wanted_.contains(frame) ? 1 : 0;
  add(rscap::Batch{.frame = frame + 1});
}

void ProcessStream::enqueue(Record record, std::size_t bytes) {
  std::unique_lock lock(queue_mutex_);
  if (finished_) {
    return;
  }
  queue_.push_back(std::move(record));
  queued_bytes_ += bytes;
  if (queued_bytes_ > kMaxQueuedBytes) {
    lock.unlock();
    flush();
  }
}

void ProcessStream::flush() {
  const DeferredQuit deferred;
  const std::scoped_lock writing(writer_mutex_);
  std::vector<Record> records;
  {
    const std::scoped_lock lock(queue_mutex_);
    records.swap(queue_);
    queued_bytes_ = 0;
  }
  for (Record& record : records) {
    std::visit([&](auto& value) { writer_.add(std::move(value)); }, record);
  }
}

void ProcessStream::finish() {
  if (const std::scoped_lock lock(queue_mutex_); std::exchange(finished_, true)) {
    return;
  }
  finishing_.notify_all();
  thread_.join();
  flush();
  const std::scoped_lock writing(writer_mutex_);
  writer_.finish();
}

void ProcessStream::writeUntilFinished() {
  std::unique_lock lock(queue_mutex_);
  for (unsigned period = 1; !finishing_.wait_for(lock, kWritePeriod, [this] { return finished_; }); ++period) {
    lock.unlock();
    flush();
    if (tells_progress_ && period % kPeriodsPerLauncherCheck == 1) {
      notifyLauncher(Notice::kProgress, std::to_string(getpid()) + " " + std::to_string(whole_frames_));
    }
    const bool orphaned = period % kPeriodsPerLauncherCheck == 0 && launcherWasKilled();
    lock.lock();
    if (orphaned && !std::exchange(finished_, true)) {
      lock.unlock();
      return endOrphanedProgram();
    }
  }
}

}  // namespace rollscope::recorder
