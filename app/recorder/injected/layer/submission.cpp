#include "app/recorder/injected/layer/submission.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "app/recorder/injected/layer/command_buffer.h"

namespace rollscope::layer {
namespace {

constexpr std::chrono::seconds kPatienceWithOtherQueue(2);
constexpr std::chrono::microseconds kHostReadPeriod(200);

template <typename Visit>
void forEachSecondary(const Recording& parent, Visit& visit) {
  for (const auto& secondary : parent.secondaries) {
    visit(*secondary);
  }
  for (const auto& secondary : parent.secondaries) {
    forEachSecondary(*secondary, visit);
  }
}

// Visits the primary, then its secondaries, then any nested in those, whose queries need resetting too.
template <typename Visit>
void forEachRecording(const Execution& execution, Visit visit) {
  visit(*execution.recording);
  forEachSecondary(*execution.recording, visit);
}

bool hasQueries(const Execution& execution) {
  bool found = false;
  forEachRecording(execution, [&](const Recording& recording) {
    for (const QueryList& list : recording.queries) {
      found |= list.count > 0;
    }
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
  Execution execution{buffer.recording(), buffer.name};
  if (!execution.recording) {
    return VK_NULL_HANDLE;
  }
  VkCommandBuffer between = VK_NULL_HANDLE;
  if (hasQueries(execution)) {
    const bool repeated = std::any_of(executions_.begin() + first_unread_, executions_.end(),
                                      [&](const Execution& other) { return other.recording == execution.recording; });
    if (const Chore* chore = repeated ? recordReadback() : nullptr) {
      queue_.device().driver.vkEndCommandBuffer(chore->buffer);
      between = chore->buffer;
    }
  }
  if (Addon* addon = queue_.device().addon()) {
    execution.addon = addon->onExecute(queue_.handle(), primary);
  }
  executions_.push_back(std::move(execution));
  return between;
}

// On one queue, the last readback comes before the next run. From another queue it may still be on its way.
void Submission::waitForOtherQueue(Recording& recording) {
  const std::scoped_lock lock(recording.submission_mutex);
  const std::shared_ptr<Submission> last = std::exchange(recording.last_submission, weak_from_this()).lock();
  if (last && &last->queue_ != &queue_) {
    last->waitForReadback(kPatienceWithOtherQueue);
  }
}

void Submission::beforeSubmit() {
  const Chore* resets = nullptr;
  const auto prepare = [&](Recording& recording) {
    for (const QueryList& list : recording.queries) {
      if (!list.blocks.empty()) {
        waitForOtherQueue(recording);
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
    forEachRecording(execution, prepare);
  }
  lost_ |= resets != nullptr && !queue_.submit(*resets);
  cpu_start_ns_ = nowNs();
}

bool Submission::needsReadback() const {
  const bool addon_reads =
      queue_.device().settings().check_races && (queue_.properties().queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
  return std::any_of(executions_.begin(), executions_.end(), [&](const Execution& execution) {
    return hasQueries(execution) || (addon_reads && execution.addon);
  });
}

bool Submission::canReadOnHost() const {
  bool can = queue_.device().readsOnHost() && chores_.empty();
  for (const Execution& execution : executions_) {
    forEachRecording(execution, [&](const Recording& recording) {
      can &= recording.runs_once || recording.queries[QueryKind::kTimestamp].count == 0;
    });
  }
  return can;
}

void Submission::leaveToHost() {
  left_to_host_ = true;
  for (const Execution& execution : executions_) {
    forEachRecording(execution, [](const Recording& recording) {
      for (QueryBlock* block : recording.queries[QueryKind::kTimestamp].blocks) {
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
}

Chore* Submission::recordReadback() {
  Chore* chore = beginChore();
  if (chore == nullptr) {
    return nullptr;
  }
  for (; first_unread_ < executions_.size(); ++first_unread_) {
    Execution& execution = executions_[first_unread_];
    forEachRecording(execution, [&](const Recording& recording) {
      recordReadback(chore->buffer, recording, execution.results.emplace_back());
    });
    if (execution.addon) {
      execution.addon->recordReadback(chore->buffer);
    }
  }
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  queue_.device().driver.vkCmdPipelineBarrier(chore->buffer, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                                              0, 1, &to_host, 0, nullptr, 0, nullptr);
  return chore;
}

void Submission::recordReadback(VkCommandBuffer chore, const Recording& recording, QueryResults& results) const {
  const Functions& driver = queue_.device().driver;
  for (const QueryKind kind : kQueryKinds) {
    const QueryList& list = recording.queries[kind];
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
    forEachRecording(execution, [&](const Recording& recording) {
      if (progress == Progress::kFinished) {
        execution.results.resize(std::max(execution.results.size(), ++visited));
        progress = readOnHost(recording.queries[QueryKind::kTimestamp],
                              execution.results[visited - 1].blocks[QueryKind::kTimestamp]);
      }
    });
  }
  return progress;
}

// Vulkan's own wait for a query has no time limit.
Submission::Progress Submission::fetchResults(std::chrono::nanoseconds patience) {
  if (!left_to_host_) {
    return waitForReadback(patience);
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
