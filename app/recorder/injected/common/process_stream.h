// Writes a recorded process's records to its stream file, off the program's threads.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <variant>
#include <vector>

#include "app/recorder/injected/common/stream_file.h"
#include "app/recorder/protocol/protocol.h"
#include "capture_format/rscap/writer.h"

namespace rollscope::recorder {

// The stream that one library writes in a recorded process. Adding a record only queues it; a
// thread compresses and writes it within 50 ms. Safe to call from any thread.
class ProcessStream : public rscap::RecordSink {
 public:
  // This library's stream, or null if no recording is under way. The file is made by the first call,
  // again in a forked child, and gets its end mark after the library's own destructors have run.
  static ProcessStream* get(StreamKind kind);

  void add(rscap::Info info) override { enqueue(std::move(info), 0); }
  void add(rscap::Tables tables) override { enqueue(std::move(tables), 0); }
  void add(rscap::Batch batch) override;
  void add(rscap::Extension extension) override { enqueue(std::move(extension), 0); }
  void add(rscap::Note note) override { enqueue(std::move(note), 0); }

  // Lets the launcher see at any moment which frame the program is in.
  void showFrame(std::uint32_t frame);
  // Marks the frame as whole, by an empty batch of the next.
  void endFrame(std::uint32_t frame);

  // Returns when all that was added is in the file.
  void flush();

  // Writes the end mark. Records that are added later are dropped.
  void finish();

 private:
  using Record = std::variant<rscap::Info, rscap::Tables, rscap::Batch, rscap::Extension, rscap::Note>;

  explicit ProcessStream(std::string path);
  void enqueue(Record record, std::size_t bytes);
  void writeUntilFinished();

  std::mutex queue_mutex_;
  std::condition_variable finishing_;
  std::vector<Record> queue_;
  std::size_t queued_bytes_ = 0;
  bool finished_ = false;
  std::atomic<std::uint64_t> batches_ = 0;
  std::atomic<std::uint32_t> whole_frames_ = 0;
  const FrameRange wanted_ = requestedFrames();
  const bool tells_progress_ = switchIsOn(kProgressVariable);
  std::atomic<std::uint32_t>* const frame_counter_;  // null unless the launcher wants one

  std::mutex writer_mutex_;
  StreamFile file_;
  rscap::Writer writer_;
  std::thread thread_;
};

}  // namespace rollscope::recorder
