#include "core/load/trace/blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "capture_format/pm4/packet.h"
#include "core/load/packets/packet_decoder.h"

namespace rollscope::trace {
namespace {

// The entries of a list, sorted by `key`, whose keys lie in [first, end).
template <typename Entry, typename Key>
std::span<const Entry> entriesIn(const std::vector<Entry>& entries, Key Entry::*key, std::uint64_t first,
                                 std::uint64_t end) {
  const auto from = [&](std::uint64_t bound) {
    return std::partition_point(entries.begin(), entries.end(), [&](const Entry& entry) { return entry.*key < bound; });
  };
  return {from(first), from(end)};
}

class BlockMaker {
 public:
  BlockMaker(const Frame& frame, rscap::TableBuilder& tables)
      : frame_(frame), tables_(tables), decoder_(frame.family, tables) {}

  bool done() const { return first_ == frame_.log.commands.size(); }

  Block next() {
    const std::vector<std::uint32_t> packets = takeCommands();
    Block block{.frame = frame_.number};
    for (const Command& command : commands()) {
      addRow(command, block.events);
    }
    if (!frame_.history.contexts.empty()) {
      addRolls(SharedWords(packets), block);
      block.observed = std::make_shared<const Schedule>(schedule());
    }
    addSubmitsAndRanges(block);
    first_ = end_;
    return block;
  }

 private:
  std::span<const Command> commands() const { return std::span(frame_.log.commands).subspan(first_, end_ - first_); }

  // Takes as many as make a block, and restates their context writes and draws as packets: all that
  // explains a roll then works on a trace too.
  std::vector<std::uint32_t> takeCommands() {
    std::vector<std::uint32_t> packets;
    const CommandLog& log = frame_.log;
    for (; end_ < log.commands.size() && end_ - first_ < rscap::kBatchCommands && packets.size() < rscap::kBatchWords;
         ++end_) {
      const Command& command = log.commands[end_];
      if (command.kind != EventKind::kDraw) {
        continue;
      }
      for (; next_write_ < command.setup.end_write; ++next_write_) {
        pm4::appendPacket(packets, pm4::Opcode::kSetContextReg,
                          {log.writes[next_write_].reg, log.writes[next_write_].value});
      }
      // Cache actions and state resets can take a new context without a write.
      if (!command.setup.first_write && command.setup.rolls) {
        pm4::appendPacket(packets, pm4::Opcode::kSetContextReg, {0});
      }
      pm4::appendPacket(packets, pm4::Opcode::kDrawIndexAuto, {0, 0});
    }
    return packets;
  }

  void addRow(const Command& command, rscap::Commands& events) const {
    const Description& description = command.description;
    const auto size = description.size.value_or(std::array<std::uint32_t, 3>{});
    events.kind.push_back(command.kind);
    const int unknown = (description.size ? 0 : rscap::kSizeUnknown) | (command.waves > 0 ? 0 : rscap::kUntimed);
    events.flags.push_back(command.kind != EventKind::kBarrier ? unknown : 0);
    events.name.push_back(description.name);
    events.label.push_back(description.label);
    events.pipeline.push_back(description.pipeline);
    events.calls.push_back(description.calls);
    events.size_x.push_back(size[0]);
    events.size_y.push_back(size[1]);
    events.size_z.push_back(size[2]);
    events.start_ns.push_back(frame_.clock.toNs(command.work.begin));
    events.duration_ns.push_back(frame_.clock.toNs(command.work.end) - events.start_ns.back());
  }

  // The packets tell what was written and changed, but only the context ID tells that a draw rolled.
  void addRolls(const SharedWords& packets, Block& block) {
    Block draws;
    decoder_.decode({.packets = packets}, draws);
    RollColumns rolls = std::move(draws.rolls).value_or(RollColumns{});
    const std::vector<std::uint32_t> draw_sets =
        std::exchange(rolls.change_set, std::vector<std::uint32_t>(block.size()));
    rolls.state_key.clear();
    rolls.area.clear();
    for (std::size_t row = 0, draw = 0; row < block.size(); ++row) {
      if (block.isDraw(row)) {
        const DrawSetup& setup = commands()[row].setup;
        block.events.flags[row] |=
            (setup.rolls ? kRolled | (draws.events.flags[draw] & kRedundant) : 0) | (setup.after_idle ? kAfterIdle : 0);
        rolls.change_set[row] = draw_sets[draw++];
      }
    }
    block.rolls = std::move(rolls);
  }

  Schedule schedule() const {
    Schedule schedule{.basis = Basis::kMeasured, .clock = frame_.clock};
    for (const Command& command : commands()) {
      schedule.start.push_back(command.work.begin);
      schedule.end.push_back(command.work.end);
      schedule.bank.push_back(command.bank);
    }
    const EventIndex first = frame_.first_event + first_;
    const EventIndex end = frame_.first_event + end_;
    for (const auto& context : entriesIn(frame_.history.contexts, &ContextHistory::Context::last_draw, first, end)) {
      schedule.contexts.push_back(context.span);
    }
    for (const Stall& stall : entriesIn(frame_.history.stalls, &Stall::event, first, end)) {
      schedule.stalls.push_back(stall);
      schedule.totals += {0, 1, stall.end - stall.start, stall.idle};
    }
    schedule.totals.total_cycles = first_ == 0 ? frame_.extent.length() : 0;
    return schedule;
  }

  void addSubmitsAndRanges(Block& block) const {
    // What holds no command may start at the frame's very end.
    const std::size_t end = end_ + (end_ == frame_.log.commands.size() ? 1 : 0);
    for (rscap::Submit submit : entriesIn(frame_.submits, &rscap::Submit::first_command, first_, end)) {
      submit.first_command -= first_;
      block.submits.push_back(submit);
    }
    for (const CommandBufferSpan& buffer :
         entriesIn(frame_.log.command_buffers, &CommandBufferSpan::first_command, first_, end)) {
      block.ranges.push_back({.name = tables_.string(fmt::format("Command buffer {}", buffer.id)),
                              .first_command = static_cast<std::uint32_t>(buffer.first_command - first_),
                              .end_command = static_cast<std::uint32_t>(std::min(buffer.end_command, end_) - first_),
                              .start_ns = frame_.clock.toNs(buffer.time.begin),
                              .end_ns = frame_.clock.toNs(buffer.time.end)});
    }
  }

  const Frame& frame_;
  rscap::TableBuilder& tables_;
  PacketDecoder decoder_;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  std::size_t next_write_ = 0;
};

}  // namespace

std::vector<rscap::Submit> findSubmits(const rgp::Profile& profile, const ReferenceClock& reference, const Frame& frame,
                                       rscap::TableBuilder& tables) {
  std::vector<rscap::QueueId> queues(profile.queues.size());
  std::vector<rscap::Submit> submits;
  const rgp::QueueEvent* previous = nullptr;
  const std::vector<Command>& commands = frame.log.commands;
  for (const rgp::QueueEvent& event : profile.queue_events) {
    const auto start = reference.timeOfTick(event.gpu_start_ticks);
    const auto end = reference.timeOfTick(event.gpu_end_ticks);
    if (event.kind != rgp::QueueEvent::Kind::kSubmit || !start || !end || *end < frame.extent.begin ||
        *start > frame.extent.end) {
      continue;
    }
    if (queues[event.queue] == 0) {
      queues[event.queue] =
          tables.queue({tables.string(rgp::queueName(profile.queues[event.queue].type)), 0, event.queue});
    }
    // A submit's time of 0 would read as unknown.
    const auto ns = [&](std::int64_t time) {
      return std::max<std::int64_t>(frame.clock.toNs(std::max(time, frame.extent.begin)), 1);
    };
    if (event.position == 0 || previous == nullptr || previous->queue != event.queue) {
      const auto first = std::partition_point(commands.begin(), commands.end(),
                                              [&](const Command& command) { return command.issue < *start; });
      submits.push_back({.queue = queues[event.queue],
                         .first_command = static_cast<std::uint32_t>(first - commands.begin()),
                         .gpu_start_ns = ns(*start)});
    }
    submits.back().gpu_end_ns = std::max({submits.back().gpu_start_ns, submits.back().gpu_end_ns, ns(*end)});
    previous = &event;
  }
  std::stable_sort(submits.begin(), submits.end(),
                   [](const auto& a, const auto& b) { return a.first_command < b.first_command; });
  return submits;
}

std::vector<Block> makeBlocks(const Frame& frame, rscap::TableBuilder& tables) {
  std::vector<Block> blocks;
  BlockMaker maker(frame, tables);
  do {
    blocks.push_back(maker.next());
  } while (!maker.done());
  return blocks;
}

}  // namespace rollscope::trace
