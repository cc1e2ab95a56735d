#include "core/analysis/kernels/host_races.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/analysis/kernels/shader_source.h"

namespace rollscope::races {

std::optional<HostRaces::Race> HostRaces::raceWith(const LocatedExecution& located, const hazards::HostAccess& access) {
  constexpr std::size_t kNotedBindings = 32;
  const hazards::Commands& commands = located.execution->commands;
  const auto starts_there = [&](const hazards::BufferRange& range) {
    const MemoryRange memory = memoryOf(commands, range);
    return !memory.empty() && memory.memory == access.memory && memory.begin == access.offset_bytes;
  };
  for (std::size_t index = 0; index < located.places.size(); ++index) {
    const DispatchView view = located.dispatch(index);
    const std::size_t bindings =
        view.counts && view.check != nullptr ? std::min(view.dispatch.ranges.size(), kNotedBindings) : 0;
    for (std::size_t binding = 0; binding < bindings; ++binding) {
      const hazards::BufferRange& range = view.dispatch.ranges[binding];
      const bool writes = (view.check->first_bytes_written >> binding & 1) != 0;
      const bool reads = (view.check->first_bytes_read >> binding & 1) != 0;
      if (starts_there(range) && (writes || (reads && !access.may_be_read))) {
        return Race{describeBinding(view, binding),
                    range.offset_bytes,
                    access.may_be_read,
                    writes,
                    view.event,
                    view.pipeline,
                    view.shader(),
                    binding};
      }
    }
  }
  for (const hazards::Transfer& transfer : commands.transfers) {
    const hazards::BufferRange& range = access.may_be_read ? transfer.destination : transfer.source;
    const MemoryRange memory = memoryOf(commands, range);
    if (located.transfers_count && transfer.reader == hazards::Reader::kTransfer && !memory.empty() &&
        memory.overlaps({access.memory, access.offset_bytes, access.offset_bytes + 1})) {
      return Race{describeBuffer(commands, range), range.offset_bytes + (access.offset_bytes - memory.begin),
                  access.may_be_read, access.may_be_read};
    }
  }
  return std::nullopt;
}

void HostRaces::add(const LocatedExecution& located) {
  for (const hazards::HostAccess& access : located.execution->host.accesses) {
    if (auto race = raceWith(located, access)) {
      if (race->event && events_.size() < kMaxFindingEvents) {
        events_.push_back(*race->event);
      }
      if (count_++ == 0) {
        first_ = std::move(race);
      }
    }
  }
}

std::optional<Finding> HostRaces::finding(const Capture& capture) const {
  if (!first_) {
    return std::nullopt;
  }
  const Race& race = *first_;
  const std::string subject = race.event ? capture.names.pipelineName(race.pipeline) : "a transfer";
  Finding finding{.rule = &kHostRace,
                  .subjects = {subject},
                  .basis = Basis::kMeasured,
                  .message = fmt::format(
                      "The host {} byte {} of {} after submitting {}, which {} it, and before waiting for that work.{}",
                      race.may_be_read ? "reads or writes" : "writes", race.offset_bytes, race.place,
                      race.event ? fmt::format("dispatch {} ({})", *race.event, subject) : "a copy or fill",
                      race.device_writes ? "writes" : "reads",
                      count_ > 1 ? fmt::format(" {} were seen.", countOf(count_, "such race")) : ""),
                  .remedy =
                      "Wait for the submission's fence or timeline semaphore before touching that memory, or give each "
                      "submission in flight a range of its own.",
                  .events = events_,
                  .details = {{"count", "", static_cast<std::int64_t>(count_)},
                              {"place", "", race.place},
                              {"offset_bytes", "", static_cast<std::int64_t>(race.offset_bytes)}}};
  if (auto site = ShaderSource(capture, race.shader).firstUseOf(race.binding, race.device_writes, 0)) {
    finding.sites.push_back(std::move(*site));
  }
  return finding;
}

}  // namespace rollscope::races
