#include "core/analysis/kernels/missing_barriers.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/analysis/kernels/shader_source.h"

namespace rollscope::races {
namespace {

constexpr std::size_t kMostHeldBack = 1024;
constexpr std::size_t kMostHazardKinds = 32;

std::uint8_t kindsOf(const spirv::BufferUse& use) {
  if (spirv::isReadOnly(use)) {
    return use.uniform ? kUniformRead : kSampledRead;
  }
  return ((use.uses & spirv::kAnyRead) != 0 ? kStorageRead : 0) |
         ((use.uses & spirv::kAnyWrite) != 0 ? kStorageWrite : 0);
}

bool isByDraw(const Access& access) { return !access.event && (access.kinds & (kArgumentRead | kDrawRead)) != 0; }

bool isChosenRange(const DispatchView& view, const hazards::BufferRange& range) {
  for (std::size_t binding = 0; binding < view.dispatch.ranges.size(); ++binding) {
    if (view.use(binding).chosen_at_run_time && view.dispatch.ranges[binding] == range) {
      return true;
    }
  }
  return false;
}

// One range that a dispatch uses. After its bindings comes the number of its indirect arguments.
struct DispatchAccess {
  Access access;
  hazards::BufferRange range;
};

// Reads come first: reading stale data is the hazard to show, and the dispatch's own writes replace its reads.
std::vector<DispatchAccess> accessesOf(const DispatchView& view, std::uint64_t queue) {
  std::vector<DispatchAccess> accesses;
  const auto add = [&](const hazards::BufferRange& range, std::uint8_t kinds, std::size_t binding) {
    if (range.size_bytes != 0) {
      accesses.push_back({{memoryOf(view.commands, range), kinds, queue, view.event, view.pipeline, binding}, range});
    }
  };
  // A run with --check tells what was reached by address, and which elements of an array of descriptors.
  const std::span<const hazards::Reach> reaches =
      view.check != nullptr ? std::span(view.check->reaches) : std::span<const hazards::Reach>();
  for (std::size_t binding = 0; binding < view.dispatch.ranges.size(); ++binding) {
    const spirv::BufferUse& use = view.use(binding);
    const hazards::BufferRange& range = view.dispatch.ranges[binding];
    if (use.space == spirv::Space::kAddress) {
      for (const hazards::Reach& reach : reaches) {
        if (reach.writes || !isChosenRange(view, reach.range)) {
          add(reach.range, reach.writes ? kStorageWrite : kStorageRead, binding);
        }
      }
    } else if (!use.chosen_at_run_time || std::any_of(reaches.begin(), reaches.end(), [&](const hazards::Reach& reach) {
                 return reach.range == range;
               })) {
      add(range, kindsOf(use), binding);
    }
  }
  add(view.dispatch.arguments, kArgumentRead, view.dispatch.ranges.size());
  std::stable_partition(accesses.begin(), accesses.end(),
                        [](const DispatchAccess& entry) { return !entry.access.writes(); });
  return accesses;
}

std::string hazardName(const Access& earlier, const Access& later) {
  if (!earlier.writes()) {
    return "write-after-read";
  }
  return later.reads() ? "read-after-write" : "write-after-write";
}

std::string commandName(const Names& names, const Access& access) {
  return access.event ? fmt::format("dispatch {} ({})", *access.event, names.pipelineName(access.pipeline))
                      : (isByDraw(access) ? "a draw" : "a copy or fill");
}

Fact commandFact(std::string key, const Names& names, const Access& access) {
  if (!access.event) {
    return {std::move(key), "", Fact::Group{{"kind", "", std::string(isByDraw(access) ? "draw" : "transfer")}}};
  }
  return {std::move(key), "",
          Fact::Group{{"kind", "", std::string("dispatch")},
                      {"event", "", static_cast<std::int64_t>(*access.event)},
                      {"pipeline", "", names.pipelineName(access.pipeline)}}};
}

std::string remedyFor(const Access& earlier, const Access& later) {
  if (earlier.queue != later.queue) {
    return "They run on different queues: signal a semaphore after the first and wait for it before the second.";
  }
  const auto scope = [](const Access& access, bool writing) -> std::string {
    if (access.kinds == kArgumentRead) {
      return "DRAW_INDIRECT with INDIRECT_COMMAND_READ";
    }
    if (access.kinds == kDrawRead) {
      return "the graphics stage that reads it with its kind of read";
    }
    if (!access.event) {
      return writing ? "TRANSFER with TRANSFER_WRITE" : "TRANSFER with TRANSFER_READ";
    }
    return fmt::format("COMPUTE_SHADER with {}",
                       writing ? "SHADER_WRITE" : (access.kinds == kUniformRead ? "UNIFORM_READ" : "SHADER_READ"));
  };
  return fmt::format(
      "Put a pipeline barrier between them, from {} to {}, that covers the range. Submission order alone orders "
      "nothing, even where the result comes out right. If they use separate parts of the buffer, bind only those "
      "parts.",
      scope(earlier, earlier.writes()), scope(later, !later.reads() || !earlier.writes()));
}

}  // namespace

void MissingBarriers::add(std::shared_ptr<const LocatedExecution> located) {
  Device& device = devices_[located->execution->device];
  const std::uint64_t sequence = located->execution->sequence;
  device.arrived.emplace(sequence, std::move(located));
  while (!device.arrived.empty() &&
         (device.arrived.begin()->first <= device.next_sequence || device.arrived.size() > kMostHeldBack)) {
    submitNext(device);
  }
}

void MissingBarriers::flush() {
  for (auto& [id, device] : devices_) {
    while (!device.arrived.empty()) {
      submitNext(device);
    }
    unblock(device, true);
  }
}

void MissingBarriers::submitNext(Device& device) {
  const auto located = std::move(device.arrived.extract(device.arrived.begin()).mapped());
  const hazards::Execution& execution = *located->execution;
  if (execution.sequence > device.next_sequence) {
    // The executions in between are lost, and with them any barrier or wait.
    submit(device, 0, hazards::Sync{hazards::SyncKind::kDeviceIdle});
  }
  device.next_sequence = std::max(device.next_sequence, execution.sequence + 1);
  for (const hazards::Sync& sync : execution.syncs) {
    submit(device, sync.queue, sync);
  }
  submit(device, execution.queue, located);
}

void MissingBarriers::submit(Device& device, std::uint64_t queue, Work work) {
  const auto* sync = std::get_if<hazards::Sync>(&work);
  // If the host has seen a signal that is still held back, then the wait before it is over.
  if (sync != nullptr &&
      (sync->kind == hazards::SyncKind::kDeviceIdle ||
       (sync->kind == hazards::SyncKind::kHostWait && device.signalled[sync->timeline] < sync->value))) {
    unblock(device, true);
  }
  std::deque<Work>& waiting = device.blocked[queue];
  waiting.push_back(std::move(work));
  unblock(device, waiting.size() > kMostHeldBack);
}

void MissingBarriers::unblock(Device& device, bool by_force) {
  const auto is_ready = [&](const Work& work) {
    const auto* sync = std::get_if<hazards::Sync>(&work);
    if (sync == nullptr || (sync->kind != hazards::SyncKind::kWait && sync->kind != hazards::SyncKind::kEarlyWait)) {
      return true;
    }
    // An ordinary wait's signal is earlier in the capture, or before its start, or held back with another queue.
    return device.signalled[sync->timeline] >= sync->value ||
           (sync->kind == hazards::SyncKind::kWait && device.blocked.size() == 1);
  };
  while (!device.blocked.empty()) {
    auto queue = std::find_if(device.blocked.begin(), device.blocked.end(),
                              [&](const auto& entry) { return is_ready(entry.second.front()); });
    if (queue == device.blocked.end()) {
      if (!by_force) {
        return;
      }
      // The capture lacks the signal, which may have followed any of the work so far.
      device.accesses.apply({hazards::SyncKind::kDeviceIdle});
      queue = device.blocked.begin();
    }
    run(device, queue->second.front());
    queue->second.pop_front();
    if (queue->second.empty()) {
      device.blocked.erase(queue);
    }
  }
}

void MissingBarriers::run(Device& device, const Work& work) {
  if (const auto* sync = std::get_if<hazards::Sync>(&work)) {
    if (sync->kind == hazards::SyncKind::kSignal) {
      device.signalled[sync->timeline] = std::max(device.signalled[sync->timeline], sync->value);
    }
    device.accesses.apply(*sync);
    return;
  }
  const LocatedExecution& located = *std::get<1>(work);
  const hazards::Commands& commands = located.execution->commands;
  const std::uint64_t queue = located.execution->queue;
  std::size_t dispatches = 0;
  for (std::size_t step = 0; step < commands.steps.size(); ++step) {
    const std::uint32_t entry = commands.step_entries[step];
    switch (commands.steps[step]) {
      case hazards::Step::kDispatch:
        runDispatch(device, queue, located.dispatch(dispatches++));
        break;
      case hazards::Step::kTransfer:
        runTransfer(device, queue, commands, commands.transfers[entry], located.transfers_count);
        break;
      case hazards::Step::kBarrier:
        device.accesses.applyBarriers(queue, commands, commands.dependencies[entry]);
        break;
      case hazards::Step::kSetEvent:
        device.accesses.setEvent(queue, commands.dependencies[entry]);
        break;
    }
  }
}

void MissingBarriers::runDispatch(Device& device, std::uint64_t queue, const DispatchView& view) {
  if (!shaders_.contains(view.pipeline)) {
    shaders_.emplace(view.pipeline, view.shader());
  }
  const std::vector<DispatchAccess> accesses = accessesOf(view, queue);
  for (const auto& [access, range] : accesses) {
    if (const Access* earlier = view.counts ? device.accesses.conflictWith(access) : nullptr) {
      ++dispatches_;
      if (Hazard* hazard = count(*earlier, access, view.commands, range)) {
        const bool is_bound = access.kinds != kArgumentRead && spirv::hasDescriptor(view.use(access.binding));
        hazard->place = is_bound ? describeBinding(view, access.binding)
                                 : (access.kinds == kArgumentRead ? "its indirect arguments"
                                                                  : describeBuffer(view.commands, range));
      }
      break;
    }
  }
  for (const DispatchAccess& each : accesses) {
    device.accesses.add(each.access);
  }
}

void MissingBarriers::runTransfer(Device& device, std::uint64_t queue, const hazards::Commands& commands,
                                  const hazards::Transfer& transfer, bool counts) {
  bool counted = !counts;
  const AccessKind read = transfer.reader == hazards::Reader::kTransfer
                              ? kTransferRead
                              : (transfer.reader == hazards::Reader::kDraw ? kDrawRead : kArgumentRead);
  for (const auto& [range, kind] :
       {std::pair(transfer.source, read), std::pair(transfer.destination, kTransferWrite)}) {
    const Access access{memoryOf(commands, range), kind, queue};
    if (access.range.empty()) {
      continue;
    }
    if (const Access* earlier = counted ? nullptr : device.accesses.conflictWith(access)) {
      counted = true;
      ++(isByDraw(access) ? draw_reads_ : transfers_);
      if (Hazard* hazard = count(*earlier, access, commands, range)) {
        hazard->place = describeBuffer(commands, range);
      }
    }
    device.accesses.add(access);
  }
}

// Gives the entry if it is the first of its kind.
MissingBarriers::Hazard* MissingBarriers::count(const Access& earlier, const Access& later,
                                                const hazards::Commands& commands, const hazards::BufferRange& range) {
  if (events_.size() < kMaxFindingEvents) {
    events_.push_back(later.event.value_or(earlier.event.value_or(0)));
  }
  const auto key = [](const Access& access) { return std::tuple(access.kinds, access.pipeline); };
  for (Hazard& hazard : hazards_) {
    if (key(hazard.earlier) == key(earlier) && key(hazard.later) == key(later)) {
      ++hazard.count;
      return nullptr;
    }
  }
  if (hazards_.size() == kMostHazardKinds) {
    return nullptr;
  }
  const std::uint64_t begin = std::max(earlier.range.begin, later.range.begin);
  const std::uint64_t end = std::min(earlier.range.end, later.range.end);
  return &hazards_.emplace_back(Hazard{earlier, later, "", commands.buffers[range.buffer].image,
                                       range.offset_bytes + begin - later.range.begin, end - begin, 1});
}

bool MissingBarriers::hasOverflowed() const {
  return std::any_of(devices_.begin(), devices_.end(),
                     [](const auto& entry) { return entry.second.accesses.hasOverflowed(); });
}

std::vector<SourceSite> MissingBarriers::sitesOf(const Capture& capture) const {
  std::vector<SourceSite> sites;
  for (std::size_t index = 0; index < hazards_.size(); ++index) {
    const Hazard& hazard = hazards_[index];
    for (const auto& [access, writes] : {std::pair(hazard.earlier, hazard.earlier.writes()),
                                         std::pair(hazard.later, !hazard.earlier.writes() || !hazard.later.reads())}) {
      const auto shader = access.event ? shaders_.find(access.pipeline) : shaders_.end();
      if (auto site = shader != shaders_.end()
                          ? ShaderSource(capture, shader->second).firstUseOf(access.binding, writes, index)
                          : std::nullopt) {
        sites.push_back(std::move(*site));
      }
    }
  }
  return sites;
}

std::optional<Finding> MissingBarriers::finding(const Capture& capture) const {
  const Names& names = capture.names;
  if (hazards_.empty()) {
    return std::nullopt;
  }
  Fact::List kinds;
  std::set<std::string> pipelines;
  for (const Hazard& hazard : hazards_) {
    pipelines.insert(hazard.later.pipeline != 0 ? names.pipelineName(hazard.later.pipeline)
                                                : (isByDraw(hazard.later) ? "a draw" : "a transfer"));
    kinds.push_back({"", "",
                     Fact::Group{{"kind", "", hazardName(hazard.earlier, hazard.later)},
                                 {"count", "", static_cast<std::int64_t>(hazard.count)},
                                 commandFact("earlier", names, hazard.earlier),
                                 commandFact("later", names, hazard.later),
                                 {"place", "", hazard.place},
                                 {"offset_bytes", "", static_cast<std::int64_t>(hazard.offset_bytes)},
                                 {"size_bytes", "", static_cast<std::int64_t>(hazard.size_bytes)}}});
  }
  std::string subjects = dispatches_ != 0 ? countOf(dispatches_, "dispatch", "dispatches") : "";
  if (transfers_ != 0) {
    subjects += (subjects.empty() ? "" : " and ") + countOf(transfers_, "copy or fill", "copies or fills");
  }
  if (draw_reads_ != 0) {
    subjects += (subjects.empty() ? "" : " and ") + countOf(draw_reads_, "read by a draw", "reads by draws");
  }
  const Hazard& first = hazards_.front();
  const std::string part =
      first.is_image ? "texels"
                     : fmt::format("bytes {} to {}", first.offset_bytes, first.offset_bytes + first.size_bytes - 1);
  const std::uint64_t total = dispatches_ + transfers_ + draw_reads_;
  return Finding{
      .rule = &kMissingBarrier,
      .subjects = {pipelines.begin(), pipelines.end()},
      .message = fmt::format("{} {} with earlier work on the same {}, with no covering barrier between. "
                             "{}{} {} {} of {}, which {} {}.",
                             subjects, total == 1 ? "conflicts" : "conflict", first.is_image ? "image" : "buffer range",
                             total == 1 ? "Here " : "First, ", commandName(names, first.later),
                             first.earlier.writes() && first.later.reads() ? "reads" : "writes", part, first.place,
                             commandName(names, first.earlier), first.earlier.writes() ? "writes" : "reads"),
      .remedy = remedyFor(first.earlier, first.later),
      .events = events_,
      .details = {{"count", "", static_cast<std::int64_t>(total)}, {"hazards", "", std::move(kinds)}},
      .sites = sitesOf(capture),
  };
}

}  // namespace rollscope::races
