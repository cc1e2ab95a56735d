#include "app/recorder/injected/layer/session.h"

#include <pthread.h>
#include <unistd.h>

#include <cstdlib>
#include <iterator>

#include "app/recorder/injected/common/deferred_quit.h"
#include "app/recorder/injected/common/quiet_thread.h"
#include "capture_format/support/text.h"

namespace rollscope::layer {
namespace {

constexpr std::chrono::milliseconds kCollectPeriod(10);
constexpr std::size_t kBacklogItems = 128;
// A frame that lasts longer is written in parts, so that a killed program loses little.
constexpr std::int64_t kLongestUnwrittenNs = 500'000'000;
constexpr std::int64_t kDrainPatienceNs = 3'000'000'000;

// Never freed: other threads may still submit while the program exits.
std::atomic<Session*> current_session;

Settings requestedSettings() {
  const char* variable = std::getenv(recorder::kTimingVariable);
  const char* checks = std::getenv(recorder::kChecksVariable);
  const std::string_view timing = variable != nullptr ? variable : "";
  return {.timing = timing == "full"    ? rscap::Timing::kFull
                    : timing == "light" ? rscap::Timing::kLight
                                        : rscap::Timing::kNone,
          .tags = recorder::switchIsOn(recorder::kTagsVariable),
          .count_work = recorder::switchIsOn(recorder::kCountWorkVariable),
          .checks = parseInteger<std::uint32_t>(checks != nullptr ? checks : "").value_or(0),
          .frames = recorder::requestedFrames(),
          .isa = recorder::switchIsOn(recorder::kIsaVariable),
          .pictures = recorder::switchIsOn(recorder::kPicturesVariable),
          .trigger = recorder::switchIsOn(recorder::kTriggerVariable)};
}

}  // namespace

Session* Session::get() {
  if (Session* session = current_session) {
    return session;
  }
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  recorder::ProcessStream* stream = recorder::ProcessStream::get(recorder::StreamKind::kLayer);
  if (current_session == nullptr && stream != nullptr) {
    auto* session = new Session(stream, requestedSettings());
    recorder::startQuietThread([session] { session->collectUntilExit(); }).detach();
    current_session = session;
    pthread_atfork(nullptr, nullptr, [] { current_session = nullptr; });
  }
  return current_session;
}

void Session::drainAtExit() {
  std::atexit([] {
    if (Session* session = current_session) {
      session->exiting_ = true;
      session->drain();
    }
  });
}

rscap::StringId Session::intern(const char* text) {
  const std::scoped_lock lock(tables_mutex_);
  return tables_.string(text != nullptr ? text : "");
}

rscap::StringId Session::internCalls(const CallSet& calls) {
  if (calls.none()) {
    return 0;
  }
  const std::scoped_lock lock(tables_mutex_);
  rscap::StringId& id = call_lists_[calls];
  if (id == 0) {
    std::string lines;
    for (std::size_t call = 0; call < calls.size(); ++call) {
      if (calls[call]) {
        lines.append(lines.empty() ? "" : "\n").append(callName(static_cast<Call>(call)));
      }
    }
    id = tables_.string(lines);
  }
  return id;
}

void Session::enqueue(Item item) {
  const std::scoped_lock lock(queue_mutex_);
  queue_.push_back(std::move(item));
  if (queue_.size() == kBacklogItems) {
    backlog_.notify_one();
  }
}

void Session::endFrame() {
  const recorder::DeferredQuit deferred;
  enqueue(FrameEnd{});
  recorder::tellTapThatFrameEnded();
  const std::uint32_t frame = frame_++;
  stream_->showFrame(frame + 1);
  if (frame == settings_.frames.last) {
    drain();
    recorder::notifyLauncher(recorder::Notice::kFramesDone);
  }
}

void Session::notePresent() {
  if (last_frame_label_ == FrameLabel::kNone) {
    endFrame();
  }
}

// Work between an end and the next beginning joins the later frame. Some programs mark only beginnings.
void Session::noteFrameLabel(FrameLabel label) {
  if (label != FrameLabel::kNone &&
      (last_frame_label_.exchange(label) == FrameLabel::kBegin || label == FrameLabel::kEnd)) {
    endFrame();
  }
}

void Session::trigger() {
  if (settings_.trigger) {
    recorder::notifyLauncher(recorder::Notice::kTrigger, std::to_string(getpid()) + " " + std::to_string(frame_));
  }
}

void Session::noteFailedCheck() {
  if (const std::uint32_t frame = frame_; settings_.frames.contains(frame) && !check_failed_.exchange(true)) {
    recorder::notifyLauncher(recorder::Notice::kCheckFailed, std::to_string(getpid()) + " " + std::to_string(frame));
  }
}

void Session::noteUnfollowed(const std::string& call) {
  const std::scoped_lock lock(collect_mutex_);
  if (unfollowed_.insert(call).second) {
    const std::string text =
        "the program's device offers " + call + ", which the recorder does not follow; any such commands are missing";
    recorder::notifyLauncher(recorder::Notice::kWarning, text);
    stream_->add(rscap::Note{false, text});
  }
}

void Session::drain() {
  const recorder::DeferredQuit deferred;
  const std::scoped_lock lock(collect_mutex_);
  collect(nowNs() + kDrainPatienceNs);
  writeBatch();
  stream_->flush();
}

void Session::collectUntilExit() {
  while (true) {
    if (std::unique_lock lock(queue_mutex_); queue_.size() < kBacklogItems) {
      backlog_.wait_for(lock, kCollectPeriod);
    }
    const std::scoped_lock lock(collect_mutex_);
    if (exiting_) {
      return;
    }
    collect(std::nullopt);
    if (nowNs() - batch_began_ns_ > kLongestUnwrittenNs) {
      writeBatch();
    }
  }
}

// Without a deadline this stops at the first submission that is still running.
void Session::collect(std::optional<std::int64_t> deadline_ns) {
  {
    const std::scoped_lock lock(queue_mutex_);
    std::move(queue_.begin(), queue_.end(), std::back_inserter(collecting_));
    queue_.clear();
  }
  for (; !collecting_.empty(); collecting_.pop_front()) {
    Item& item = collecting_.front();
    if (auto* submission = std::get_if<std::shared_ptr<Submission>>(&item)) {
      if (!collect(*submission, deadline_ns)) {
        return;
      }
    } else if (std::holds_alternative<FrameEnd>(item)) {
      writeBatch();
      if (settings_.frames.contains(collected_frame_)) {
        stream_->endFrame(collected_frame_);
      }
      ++collected_frame_;
    } else if (settings_.frames.contains(collected_frame_)) {
      builder_.add(std::get<rscap::Extension>(std::move(item)));
    }
    if (builder_.size() >= rscap::kBatchCommands) {
      writeBatch();
    }
  }
}

bool Session::collect(std::shared_ptr<Submission>& submission, std::optional<std::int64_t> deadline_ns) {
  using Progress = Submission::Progress;
  const Progress progress =
      submission->fetchResults(std::chrono::nanoseconds(deadline_ns ? *deadline_ns - nowNs() : 0));
  if (progress == Progress::kRunning && !deadline_ns) {
    return false;
  }
  Device& device = submission->queue().device();
  if (!settings_.frames.contains(collected_frame_)) {
    BatchBuilder::skip(*submission);
  } else {
    // A device that starts later has the last word: Wine and browsers try out others before the program's own.
    if (!std::exchange(device.described, true)) {
      stream_->add(device.info());
    }
    if (builder_.empty()) {
      batch_began_ns_ = nowNs();
    }
    const std::scoped_lock lock(tables_mutex_);
    builder_.add(*submission, progress == Progress::kFinished);
  }
  if (progress != Progress::kFinished) {
    device.abandon(std::move(submission));
  }
  return true;
}

void Session::writeBatch() {
  if (builder_.empty()) {
    return;
  }
  std::unique_lock lock(tables_mutex_);
  rscap::Tables tables = tables_.takeNew();
  lock.unlock();
  if (!tables.empty()) {
    stream_->add(std::move(tables));
  }
  for (rscap::Extension& shader : builder_.takeShaders()) {
    stream_->add(std::move(shader));
  }
  stream_->add(builder_.take(collected_frame_));
}

}  // namespace rollscope::layer
