// Work off the UI thread, of which only the latest answer counts. Starting again, cancel() or
// destroying the Job drops the earlier answer, so `done` may use the Job's owner freely. `work` may
// outlive the owner: capture by value.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <utility>

namespace rollscope::ui {

class Job {
 public:
  // Handed to work that reports as it goes.
  class Channel {
   public:
    bool cancelled() const { return *cancelled_; }
    // Runs `action` on the UI thread, unless the job has been dropped by then.
    void post(std::function<void()> action) const;

   private:
    friend class Job;
    std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>(false);
  };

  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() { cancel(); }

  // Calls `done(work())`, the first on the UI thread and the second off it.
  template <typename Work, typename Done>
  void start(Work work, Done done) {
    stream([work = std::move(work), done = std::move(done)](const Channel& channel) {
      auto result = std::make_shared<decltype(work())>(work());
      channel.post([done, result] { done(std::move(*result)); });
    });
  }
  void stream(std::function<void(const Channel&)> work);
  void cancel();

 private:
  Channel channel_;
};

// Runs the event loop until no job is left, for pictures and tests.
void finishJobs();

}  // namespace rollscope::ui
