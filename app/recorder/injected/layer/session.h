// Collects all that a process submits, and writes it to the process's stream.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>

#include "app/recorder/injected/common/process_stream.h"
#include "app/recorder/injected/layer/batch_builder.h"
#include "app/recorder/injected/layer/frame_label.h"
#include "app/recorder/injected/layer/settings.h"

namespace rollscope::layer {

// The recording of one process. The program's threads queue what they submit, and the session's own thread
// collects it, in that order, as the GPU finishes it. Safe to use from any thread.
class Session {
 public:
  // Null outside `rollscope record`.
  static Session* get();
  // Only the session that get() makes has a thread that collects, and so needs a stream.
  Session(recorder::ProcessStream* stream, const Settings& settings) : stream_(stream), settings_(settings) {}

  const Settings& settings() const { return settings_; }
  std::uint32_t frame() const { return frame_; }
  bool isOver() const { return frame_ > settings_.frames.last; }

  rscap::StringId intern(const char* text);
  rscap::StringId internCalls(const CallSet& calls);

  void add(std::shared_ptr<Submission> submission) { enqueue(std::move(submission)); }
  void add(rscap::Extension extension) { enqueue(std::move(extension)); }
  void endFrame();
  // A present ends a frame, unless the program marks its frames with labels.
  void notePresent();
  void noteFrameLabel(FrameLabel label);
  void trigger();
  // Tells the launcher at once, in case the program is stopped before the check has been written.
  void noteFailedCheck();

  // Says once, to the user and in the capture, that the program can reach a draw or dispatch that has no hook.
  void noteUnfollowed(const std::string& call);

  // Writes all that is queued. What the GPU does not finish in a few seconds is written without results.
  void drain();
  // Drains before the exit handlers of the drivers that are loaded by now.
  static void drainAtExit();

 private:
  struct FrameEnd {};
  using Item = std::variant<std::shared_ptr<Submission>, rscap::Extension, FrameEnd>;

  void enqueue(Item item);
  void collectUntilExit();
  void collect(std::optional<std::int64_t> deadline_ns);
  bool collect(std::shared_ptr<Submission>& submission, std::optional<std::int64_t> deadline_ns);
  void writeBatch();

  recorder::ProcessStream* stream_;
  const Settings settings_;
  std::atomic<bool> exiting_ = false;
  std::atomic<bool> check_failed_ = false;
  std::atomic<FrameLabel> last_frame_label_ = FrameLabel::kNone;

  std::mutex tables_mutex_;
  rscap::TableBuilder tables_;
  std::unordered_map<CallSet, rscap::StringId> call_lists_;

  std::mutex queue_mutex_;
  std::condition_variable backlog_;
  std::deque<Item> queue_;
  std::atomic<std::uint32_t> frame_ = 0;

  std::mutex collect_mutex_;
  std::deque<Item> collecting_;  // taken from `queue_`
  BatchBuilder builder_{tables_};
  std::uint32_t collected_frame_ = 0;
  std::int64_t batch_began_ns_ = 0;
  std::set<std::string> unfollowed_;
};

}  // namespace rollscope::layer
