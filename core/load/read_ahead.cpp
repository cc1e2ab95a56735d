#include "core/load/read_ahead.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <system_error>
#include <variant>

namespace rollscope {
namespace {

// A double is a call to proceed().
using QueuedRecord =
    std::variant<rscap::Info, rscap::Tables, rscap::Batch, rscap::Extension, rscap::Note, trace::TraceFile, double>;

class RecordQueue : public LoadSink {
 public:
  void add(rscap::Info info) override { push(std::move(info)); }
  void add(rscap::Tables tables) override { push(std::move(tables)); }
  void add(rscap::Batch batch) override {
    const std::size_t weight = 1 + (batch.packets.size() + kWordsPerCommand * batch.commands.size()) / kWordsPerWeight;
    push(std::move(batch), weight);
  }
  void add(rscap::Extension extension) override { push(std::move(extension)); }
  void add(rscap::Note note) override { push(std::move(note)); }
  void add(trace::TraceFile file) override { push(std::move(file)); }
  bool proceed(double fraction_done) override { return push(fraction_done); }

  // All that is waiting; nothing once the queue is closed and drained.
  std::deque<QueuedRecord> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || weight_ >= kCapacity / 2; });
    weight_ = 0;
    changed_.notify_one();
    return std::exchange(records_, {});
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_one();
  }

 private:
  // Records change hands several at a time, since waking a thread costs as much as a small frame.
  // A large one counts as several, which bounds the memory.
  static constexpr std::size_t kCapacity = 32;
  static constexpr std::size_t kWordsPerWeight = 1 << 15;
  static constexpr std::size_t kWordsPerCommand = 12;

  bool push(QueuedRecord record, std::size_t weight = 1) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || weight_ < kCapacity; });
    if (!closed_) {
      records_.push_back(std::move(record));
      weight_ += weight;
    }
    if (weight_ >= kCapacity / 2) {
      changed_.notify_one();
    }
    return !closed_;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<QueuedRecord> records_;
  std::size_t weight_ = 0;
  bool closed_ = false;
};

struct ClosesQueue {
  RecordQueue& queue;
  ~ClosesQueue() { queue.close(); }
};

void deliverQueued(RecordQueue& queue, LoadSink& sink) {
  const auto deliver = [&]<typename Record>(Record& record) {
    if constexpr (std::is_same_v<Record, double>) {
      return sink.proceed(record);
    } else {
      sink.add(std::move(record));
      return true;
    }
  };
  for (auto records = queue.take(); !records.empty(); records = queue.take()) {
    for (QueuedRecord& record : records) {
      if (!std::visit(deliver, record)) {
        return;
      }
    }
  }
}

}  // namespace

void readAhead(const std::function<void(LoadSink&)>& read, LoadSink& sink) {
  RecordQueue queue;
  std::future<void> reading;
  try {
    reading = std::async(std::launch::async, [&] {
      const ClosesQueue closer{queue};
      read(queue);
    });
  } catch (const std::system_error&) {  // no thread is to be had
    read(sink);
    return;
  }
  {
    const ClosesQueue closer{queue};
    deliverQueued(queue, sink);
  }
  reading.get();
}

}  // namespace rollscope
