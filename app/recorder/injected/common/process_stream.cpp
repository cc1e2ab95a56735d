#include "app/recorder/injected/common/process_stream.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>

#include "app/recorder/injected/common/quiet_thread.h"

namespace rollscope::recorder {
namespace {

constexpr int kFastZstdLevel = -1;
constexpr std::chrono::milliseconds kWritePeriod(50);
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

Status writeWhole(int descriptor, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      const std::string message = std::string("cannot write to the temporary folder: ") + std::strerror(errno) +
                                  "; make room there, or set TMPDIR to another folder";
      notifyLauncher(Notice::kFailure, message);
      return fail(message);
    }
    bytes = bytes.subspan(std::max<ssize_t>(written, 0));
  }
  return {};
}

}  // namespace

ProcessStream* ProcessStream::get(StreamKind kind) {
  static std::mutex mutex;
  if (!stream_was_tried) {
    const std::scoped_lock lock(mutex);
    if (const int descriptor = stream_was_tried ? -1 : createStreamFile(kind); descriptor >= 0) {
      current_stream = new ProcessStream(descriptor);
    }
    stream_was_tried = true;
  }
  return current_stream;
}

ProcessStream::ProcessStream(int descriptor)
    : descriptor_(descriptor),
      writer_([descriptor](Bytes bytes) { return writeWhole(descriptor, bytes); }, kFastZstdLevel) {
  thread_ = startQuietThread([this] { writeUntilFinished(); });
}

void ProcessStream::add(rscap::Batch batch) {
  const std::size_t bytes = batch.packets.size_bytes() + batch.commands.size() * kBytesPerCommand;
  enqueue(std::move(batch), bytes);
  if (++batches_ <= kBatchesWrittenAtOnce) {
    flush();
  }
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
  close(descriptor_);
}

void ProcessStream::writeUntilFinished() {
  std::unique_lock lock(queue_mutex_);
  while (!finishing_.wait_for(lock, kWritePeriod, [this] { return finished_; })) {
    lock.unlock();
    flush();
    lock.lock();
  }
}

}  // namespace rollscope::recorder
