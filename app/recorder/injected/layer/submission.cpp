#include "app/recorder/injected/layer/submission.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "app/recorder/injected/layer/command_buffer.h"
#include "app/recorder/injected/layer/session.h"

namespace rollscope::layer {
namespace {

constexpr std::chrono::seconds kPatienceWithOtherQueue(2);
constexpr std::chrono::microseconds kHostReadPeriod(200);
constexpr std::int64_t kLongestWatchNs = 1'000'000'000;

template <typename Visit>
void forEachSecondary(const Transcript& parent, Visit& visit) {
  for (const auto& secondary : parent.secondaries) {
    visit(*secondary);
  }
  for (const auto& secondary : parent.secondaries) {
    forEachSecondary(*secondary, visit);
  }
}

// Visits the primary, then its secondaries, then any nested in those, whose queries need resetting too.
template <typename Visit>
void forEachTranscript(const Execution& execution, Visit visit) {
  visit(*execution.transcript);
  forEachSecondary(*execution.transcript, visit);
}

bool hasQueries(const Execution& execution) {
  bool found = false;
  forEachTranscript(execution, [&](const Transcript& transcript) {
    for (const QueryList& list : transcript.queries) {
      found |= list.count > 0;
    }
    found |= !transcript.snapshots.empty();
  });
  return found;
}

Submission::Progress progressOf(VkResult result) {
  using Progress = Submission::Progress;
  if (result == VK_SUCCESS) {
    return Progress::kFinished;
  }
  return result == VK_TIMEOUT || result == VK_NOT_READY ? Progress::kRunning : Progress::kLost;
}

}  // namespace

Submission::~Submission() {
  for (const Execution& execution : executions_) {
    for (const QueryResults& results : execution.results) {
      for (const auto& blocks : results.blocks) {
        queue_.device().resources().giveBack(blocks);
      }
    }
  }
  queue_.giveBack(chores_);
}

Chore* Submission::beginChore() {
  Chore* chore = queue_.beginChore();
  if (chore != nullptr) {
    chores_.push_back(chore);
  }
  lost_ |= chore == nullptr;
  return chore;
}

VkCommandBuffer Submission::add(VkCommandBuffer primary) {
  const CommandBuffer& buffer = CommandBuffer::of(primary);
  Execution execution{buffer.transcript(), buffer.name};
  if (!execution.transcript) {
    return VK_NULL_HANDLE;
  }
  VkCommandBuffer between = VK_NULL_HANDLE;
  if (hasQueries(execution)) {
    const bool repeated = std::any_of(executions_.begin() + first_unread_, executions_.end(),
                                      [&](const Execution& other) { return other.transcript == execution.transcript; });
    if (const Chore* chore = repeated ? recordReadback() : nullptr) {
      queue_.device().driver.vkEndCommandBuffer(chore->buffer);
      between = chore->buffer;
    }
  }
  trackHazards(execution);
  executions_.push_back(std::move(execution));
  return between;
}

// Syncs wait in the log for the next execution that has steps.
void Submission::trackHazards(Execution& execution) const {
  Device& device = queue_.device();
  const AccessLog& log = execution.transcript->accesses;
  const bool watches_host = (device.settings().checks & hazards::kCheckHost) != 0;
  if (watches_host) {
    device.timelines->host.expectDeviceWrites(log.commands());
  }
  execution.hazards = log.commands().steps.empty() ? std::nullopt : device.timelines->beginExecution(queue_.handle());
  if (!execution.hazards) {
    return;
  }
  auto descriptors = device.descriptors.lock();
  const auto current = log.withCurrentDescriptors();
  descriptors.lock.unlock();
  execution.accesses = current ? current : std::shared_ptr<const AccessLog>(execution.transcript, &log);
  if (device.checker() != nullptr && !log.checks().empty()) {
    execution.readback = device.checker()->beforeExecution(queue_.handle(), execution.accesses);
  }
  if (watches_host) {
    execution.watched = device.timelines->watchHost(queue_.handle(), execution.accesses->commands());
  }
}

// Finished work is still in flight to a program that has not waited for it.
Submission::Progress Submission::finishWatching(bool may_linger) {
  for (Execution& execution : executions_) {
    if (execution.watched && execution.hazards) {
      const auto timelines = queue_.device().timelines.lock();
      if (!execution.watched->is_over && may_linger && nowNs() - cpu_end_ns_ < kLongestWatchNs) {
        return Progress::kRunning;
      }
      timelines->host.end(*execution.watched);
      execution.hazards->host = execution.watched->record;
    }
  }
  return Progress::kFinished;
}

// On one queue, the last readback comes before the next run. From another queue it may still be on its way.
void Submission::waitForOtherQueue(Transcript& transcript) {
  const std::scoped_lock lock(transcript.submission_mutex);
  const std::shared_ptr<Submission> last = std::exchange(transcript.last_submission, weak_from_this()).lock();
  if (last && &last->queue_ != &queue_) {
    last->waitForReadback(kPatienceWithOtherQueue);
  }
}

void Submission::beforeSubmit() {
  const Chore* resets = nullptr;
  const auto prepare = [&](Transcript& transcript) {
    for (const QueryList& list : transcript.queries) {
      if (!list.blocks.empty()) {
        waitForOtherQueue(transcript);
      }
      for (QueryBlock* block : list.blocks) {
        if (!block->is_reset && (resets != nullptr || (resets = beginChore()) != nullptr)) {
          queue_.device().driver.vkCmdResetQueryPool(resets->buffer, block->pool, block->first_query, kQueriesPerBlock);
          block->is_reset = true;
        }
      }
    }
  };
  for (const Execution& execution : executions_) {
    forEachTranscript(execution, prepare);
  }
  lost_ |= resets != nullptr && !queue_.submit(*resets);
  cpu_start_ns_ = nowNs();
}

bool Submission::needsReadback() const {
  return std::any_of(executions_.begin(), executions_.end(),
                     [&](const Execution& execution) { return hasQueries(execution) || execution.readback; });
}

bool Submission::canReadOnHost() const {
  bool can = queue_.device().readsOnHost() && chores_.empty();
  for (const Execution& execution : executions_) {
    forEachTranscript(execution, [&](const Transcript& transcript) {
      can &= transcript.runs_once || transcript.queries[QueryKind::kTimestamp].count == 0;
    });
  }
  return can;
}

void Submission::leaveToHost() {
  left_to_host_ = true;
  for (const Execution& execution : executions_) {
    forEachTranscript(execution, [](const Transcript& transcript) {
      for (QueryBlock* block : transcript.queries[QueryKind::kTimestamp].blocks) {
        block->is_reset = false;
      }
    });
  }
}

void Submission::afterSubmit() {
  cpu_end_ns_ = nowNs();
  if (canReadOnHost()) {
    leaveToHost();
  } else if (const Chore* chore = needsReadback() ? recordReadback() : nullptr) {
    lost_ |= !queue_.submit(*chore);
    fence_ = chore->fence;
  }
  for (const Execution& execution : executions_) {
    if (execution.watched) {
      queue_.device().timelines->host.arm(*execution.watched);
    }
  }
}

Chore* Submission::recordReadback() {
  Chore* chore = beginChore();
  if (chore == nullptr) {
    return nullptr;
  }
  for (; first_unread_ < executions_.size(); ++first_unread_) {
    Execution& execution = executions_[first_unread_];
    forEachTranscript(execution, [&](const Transcript& transcript) {
      recordReadback(chore->buffer, transcript, execution.results.emplace_back());
    });
    if (execution.readback) {
      execution.readback->record(chore->buffer);
    }
  }
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  queue_.device().driver.vkCmdPipelineBarrier(chore->buffer, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                                              0, 1, &to_host, 0, nullptr, 0, nullptr);
  return chore;
}

void Submission::recordReadback(VkCommandBuffer chore, const Transcript& transcript, QueryResults& results) const {
  Device& device = queue_.device();
  if (device.settings().frames.contains(device.session().frame())) {
    for (const Snapshot& snapshot : transcript.snapshots) {
      results.snapshots.push_back(transcript.runs_once ? snapshot : saveSnapshot(device, chore, snapshot));
    }
  }
  const Driver& driver = device.driver;
  for (const QueryKind kind : kQueryKinds) {
    const QueryList& list = transcript.queries[kind];
    for (std::uint32_t first = 0; first < list.count; first += kQueriesPerBlock) {
      const QueryBlock& block = *list.blocks[first / kQueriesPerBlock];
      const std::uint32_t count = std::min(kQueriesPerBlock, list.count - first);
      const bool has_all_earlier = results.blocks[kind].size() == first / kQueriesPerBlock;
      if (ResultBlock* target = has_all_earlier ? queue_.device().resources().takeResults() : nullptr) {
        results.blocks[kind].push_back(target);
        driver.vkCmdCopyQueryPoolResults(chore, block.pool, block.first_query, count, target->buffer,
                                         target->offset_bytes, sizeof(std::uint64_t),
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
      }
      driver.vkCmdResetQueryPool(chore, block.pool, block.first_query, count);
    }
  }
}

// Goes on from the first block that `results` lacks.
Submission::Progress Submission::readOnHost(const QueryList& stamps, std::vector<ResultBlock*>& results) const {
  Device& device = queue_.device();
  for (std::uint32_t first = results.size() * kQueriesPerBlock; first < stamps.count; first += kQueriesPerBlock) {
    const QueryBlock& block = *stamps.blocks[first / kQueriesPerBlock];
    const std::uint32_t count = std::min(kQueriesPerBlock, stamps.count - first);
    ResultBlock* target = device.resources().takeResults();
    if (target == nullptr) {
      return Progress::kLost;
    }
    const VkResult result = device.driver.vkGetQueryPoolResults(device.handle(), block.pool, block.first_query, count,
                                                                count * sizeof(std::uint64_t), target->values,
                                                                sizeof(std::uint64_t), VK_QUERY_RESULT_64_BIT);
    if (result != VK_SUCCESS) {
      device.resources().giveBack({target});
      return progressOf(result);
    }
    results.push_back(target);
  }
  return Progress::kFinished;
}

Submission::Progress Submission::readOnHost() {
  Progress progress = Progress::kFinished;
  for (Execution& execution : executions_) {
    std::size_t visited = 0;
    forEachTranscript(execution, [&](const Transcript& transcript) {
      if (progress == Progress::kFinished) {
        execution.results.resize(std::max(execution.results.size(), ++visited));
        progress = readOnHost(transcript.queries[QueryKind::kTimestamp],
                              execution.results[visited - 1].blocks[QueryKind::kTimestamp]);
      }
    });
  }
  return progress;
}

// Vulkan's own wait for a query has no time limit.
Submission::Progress Submission::fetchResults(std::chrono::nanoseconds patience) {
  if (!left_to_host_) {
    const Progress progress = waitForReadback(patience);
    return progress == Progress::kFinished ? finishWatching(patience.count() == 0) : progress;
  }
  const std::int64_t deadline_ns = nowNs() + patience.count();
  Progress progress = readOnHost();
  while (progress == Progress::kRunning && nowNs() < deadline_ns) {
    std::this_thread::sleep_for(kHostReadPeriod);
    progress = readOnHost();
  }
  return progress;
}

Submission::Progress Submission::waitForReadback(std::chrono::nanoseconds patience) const {
  if (lost_ || fence_ == VK_NULL_HANDLE) {
    return lost_ ? Progress::kLost : Progress::kFinished;
  }
  const Device& device = queue_.device();
  const VkResult result = patience.count() > 0
                              ? device.driver.vkWaitForFences(device.handle(), 1, &fence_, VK_TRUE, patience.count())
                              : device.driver.vkGetFenceStatus(device.handle(), fence_);
  return progressOf(result);
}

}  // namespace rollscope::layer
