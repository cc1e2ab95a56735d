// Finds commands that touch the same memory with no barrier between them.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <variant>

#include "core/analysis/kernels/pending_accesses.h"
#include "core/model/report.h"

namespace rollscope::races {

inline constexpr Rule kMissingBarrier{"missing-barrier", "Missing barrier", Severity::kError,
                                      "the bindings and barriers of its dispatches, which `record` gives", true};

// Replays each device's executions in an order in which they could have run, and counts the commands that
// conflict with an earlier one that nothing orders them after.
class MissingBarriers {
 public:
  void add(std::shared_ptr<const LocatedExecution> located);

  // Replays what is still held back for an execution or a signal that never came.
  void flush();

  std::optional<Finding> finding(const Capture& capture) const;
  bool hasOverflowed() const;

 private:
  using Work = std::variant<hazards::Sync, std::shared_ptr<const LocatedExecution>>;

  struct Device {
    // Queues finish out of order, so executions wait here for their predecessors.
    std::map<std::uint64_t, std::shared_ptr<const LocatedExecution>> arrived;
    std::uint64_t next_sequence = 0;
    // The work of queues that wait for a signal which has not been submitted yet.
    std::map<std::uint64_t, std::deque<Work>> blocked;
    std::map<std::uint64_t, std::uint64_t> signalled;
    PendingAccesses accesses;
  };

  struct Hazard {
    Access earlier;
    Access later;
    std::string place;
    bool is_image = false;
    std::uint64_t offset_bytes = 0;
    std::uint64_t size_bytes = 0;
    std::uint64_t count = 0;
  };

  void submitNext(Device& device);
  void submit(Device& device, std::uint64_t queue, Work work);
  void unblock(Device& device, bool by_force);
  void run(Device& device, const Work& work);
  void runDispatch(Device& device, std::uint64_t queue, const DispatchView& view);
  void runTransfer(Device& device, std::uint64_t queue, const hazards::Commands& commands,
                   const hazards::Transfer& transfer, bool counts);
  Hazard* count(const Access& earlier, const Access& later, const hazards::Commands& commands,
                const hazards::BufferRange& range);

  std::vector<SourceSite> sitesOf(const Capture& capture) const;

  std::map<std::uint64_t, Device> devices_;
  std::vector<Hazard> hazards_;  // the first of each kind
  std::vector<EventIndex> events_;
  std::uint64_t dispatches_ = 0;
  std::uint64_t transfers_ = 0;
  std::uint64_t draw_reads_ = 0;
  std::map<PipelineId, hazards::TracedShader> shaders_;
};

}  // namespace rollscope::races
