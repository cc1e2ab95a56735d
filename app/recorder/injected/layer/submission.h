// Follows one submit call until its results are back from the GPU.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "app/recorder/injected/layer/queue.h"
#include "app/recorder/injected/layer/transcript.h"

namespace rollscope::layer {

// Where the results of one transcript's queries arrive. Empty if they could not be fetched.
struct QueryResults {
  PerQueryKind<std::vector<ResultBlock*>> blocks;
  std::vector<Snapshot> snapshots;

  bool has(QueryKind kind, std::uint32_t query) const { return query / kQueriesPerBlock < blocks[kind].size(); }
  std::uint64_t at(QueryKind kind, std::uint32_t query) const {
    return blocks[kind][query / kQueriesPerBlock]->values[query % kQueriesPerBlock];
  }
};

// One run of a primary command buffer.
struct Execution {
  std::shared_ptr<Transcript> transcript;
  rscap::StringId name = 0;
  std::vector<QueryResults> results;  // the primary's, then each secondary's

  // Set only if there is something to judge.
  std::optional<hazards::Execution> hazards;  // still without commands and checks
  std::shared_ptr<const AccessLog> accesses;  // the transcript's, with the descriptors as they were at submission
  std::shared_ptr<WatchedBytes> watched;
  std::shared_ptr<Readback> readback;  // of the kernel checks, if it has any
};

// One of the program's submit calls, from before it is made until its results have been collected.
//
// The program's command buffers go to the driver as they are. If they all run only once, the collecting thread
// reads their stamps where they lie. Otherwise a chore follows them that copies their queries to host memory and
// resets them, so a command buffer can be submitted again at once, and nothing ever waits for the GPU.
class Submission : public std::enable_shared_from_this<Submission> {
 public:
  explicit Submission(Queue& queue) : queue_(queue), labels_(queue.labels) {}
  ~Submission();

  // If the same primary is already part of this submission, gives a command buffer that must run just before it.
  VkCommandBuffer add(VkCommandBuffer primary);
  void beforeSubmit();
  void afterSubmit();

  enum class Progress { kRunning, kFinished, kLost };
  // For the collecting thread. Once it is finished, the executions have their results.
  Progress fetchResults(std::chrono::nanoseconds patience);

  Queue& queue() const { return queue_; }
  const std::vector<rscap::StringId>& labels() const { return labels_; }
  const std::vector<Execution>& executions() const { return executions_; }
  std::int64_t cpuStartNs() const { return cpu_start_ns_; }
  std::int64_t cpuEndNs() const { return cpu_end_ns_; }

 private:
  Chore* beginChore();
  Progress finishWatching(bool may_linger);
  void trackHazards(Execution& execution) const;
  void waitForOtherQueue(Transcript& transcript);
  bool needsReadback() const;
  bool canReadOnHost() const;
  void leaveToHost();
  Progress readOnHost();
  Progress readOnHost(const QueryList& stamps, std::vector<ResultBlock*>& results) const;
  Progress waitForReadback(std::chrono::nanoseconds patience) const;
  Chore* recordReadback();
  void recordReadback(VkCommandBuffer chore, const Transcript& transcript, QueryResults& results) const;

  Queue& queue_;
  std::vector<rscap::StringId> labels_;
  std::vector<Execution> executions_;
  std::size_t first_unread_ = 0;  // executions before this one have their readback recorded
  std::vector<Chore*> chores_;
  VkFence fence_ = VK_NULL_HANDLE;
  bool left_to_host_ = false;
  bool lost_ = false;
  std::int64_t cpu_start_ns_ = 0;
  std::int64_t cpu_end_ns_ = 0;
};

}  // namespace rollscope::layer
