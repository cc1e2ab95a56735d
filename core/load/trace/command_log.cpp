#include "core/load/trace/command_log.h"

#include <algorithm>

#include "capture_format/pm4/event_type.h"
#include "capture_format/sqtt/markers/names.h"
#include "core/hardware/gpu.h"
#include "core/load/trace/queue_markers.h"

namespace rollscope::trace {
namespace {

using rscap::CommandKind;
using sqtt::Token;

constexpr std::uint16_t kGfxCopyState = 0x1F4;

// Up to gfx10.3 the 1024 context registers repeat, once a bank, up to 0xBFFF.
std::optional<std::uint16_t> contextRegisterOf(const Token& write) {
  const bool in_range = write.kind == Token::Kind::kRegisterWrite && write.index >= 0xA000 && write.index < 0xC000;
  return in_range ? std::optional<std::uint16_t>(write.index & 0x3FF) : std::nullopt;
}

// The command processor writes these for its own ends: copying state, fetching indices, draws and events.
bool isProgramState(std::uint16_t reg) {
  constexpr auto kOwn = std::to_array<std::uint16_t>(
      {0x1F3, kGfxCopyState, 0x1F9, 0x1FA, 0x1FC, 0x1FE, 0x29D, 0x29E, 0x29F, 0x2A2, pm4::kVgtEventInitiator});
  return std::find(kOwn.begin(), kOwn.end(), reg) == kOwn.end();
}

class CommandReader {
 public:
  CommandReader(const ClockMap& clock, Vocabulary& vocabulary) : clock_(clock), vocabulary_(vocabulary) {
    queues_.reserve(sqtt::kQueueCount);
    while (queues_.size() < sqtt::kQueueCount) {
      queues_.push_back({QueueMarkers(vocabulary)});
    }
  }

  void add(const Token& token) {
    switch (token.kind) {
      case Token::Kind::kEventAtBottom:
        // One with none under way was issued before the trace began.
        if (token.value == pm4::kContextDone && log_.context_ends.size() < setup_.contexts_done) {
          log_.context_ends.push_back(timeOf(token));
        }
        break;
      case Token::Kind::kPacketsLost:
        for (QueueState& queue : queues_) {
          queue.markers.loseStep();
        }
        break;
      case Token::Kind::kBufferStallBegin:
        buffer_stall_start_ = timeOf(token);
        break;
      case Token::Kind::kBufferStallEnd:
        log_.other_waits.push_back(
            {std::exchange(buffer_stall_start_, std::nullopt).value_or(timeOf(token)), timeOf(token)});
        break;
      case Token::Kind::kSync:
        break;
      default:
        addFromCommandProcessor(token);
    }
  }

  CommandLog finish() {
    for (QueueState& queue : queues_) {
      closeCommandBuffer(queue, log_.commands.empty() ? 0 : log_.commands.back().issue);
    }
    // More contexts than banks cannot be under way: ends are missing, and the order pairs nothing.
    if (setup_.contexts_done - log_.context_ends.size() > kContextBanks) {
      log_.context_ends.clear();
    }
    return std::move(log_);
  }

 private:
  struct QueueState {
    QueueMarkers markers;
    std::optional<std::size_t> barrier;  // the command whose wait has not ended
    bool barrier_has_marker = false;
    bool barrier_is_working = false;  // draws and dispatches are its own, such as those that change a layout
    std::optional<std::size_t> command_buffer;
  };

  std::int64_t timeOf(const Token& token) const { return clock_.timeOf(token.cycles); }

  void addFromCommandProcessor(const Token& token) {
    QueueState& queue = queues_[token.queue];
    // RADV may write a barrier's end only with the next flush, so the program's own work ends the wait too.
    const bool launches = token.kind == Token::Kind::kDraw || token.kind == Token::Kind::kDispatch;
    if (!queue.barrier_has_marker || (launches && !queue.barrier_is_working)) {
      closeBarrier(queue, token);
    }
    if (token.isMarkerWord()) {
      if (const auto marker = queue.markers.addMarkerWord(token.value)) {
        addMarker(*marker, queue, token);
      }
    } else if (token.kind == Token::Kind::kDraw) {
      addDraw(queue, token);
    } else if (token.kind == Token::Kind::kDispatch) {
      queue.markers.regainStep();
      addCommand(CommandKind::kDispatch, token, queue.markers.describeDispatch());
    } else if (token.kind == Token::Kind::kEventIssued) {
      addEvent(queue, token);
    } else if (const auto reg = contextRegisterOf(token); reg && token.queue == sqtt::kGraphicsQueue) {
      addContextWrite(*reg, token);
    } else {
      queue.markers.addWrite(token);
    }
    if (token.queue == sqtt::kGraphicsQueue) {
      last_graphics_cycles_ = token.cycles;
    }
  }

  Command& addCommand(CommandKind kind, const Token& token, const Description& description) {
    const std::int64_t now = timeOf(token);
    return log_.commands.emplace_back(Command{{.issue = now,
                                               .work = {now, now},
                                               .queue = token.queue,
                                               .entry_address = description.entry_address,
                                               .api_hash = description.api_hash},
                                              kind,
                                              0,
                                              description});
  }

  void addMarker(const markers::Marker& marker, QueueState& queue, const Token& token) {
    if (const auto* start = std::get_if<markers::BarrierStart>(&marker)) {
      openBarrier(queue, token, vocabulary_.barrierName(start->reason));
      queue.barrier_has_marker = true;
    } else if (const auto* end = std::get_if<markers::BarrierEnd>(&marker)) {
      setup_.after_idle |= end->waits_for_idle && token.queue == sqtt::kGraphicsQueue;
      closeBarrier(queue, token);
    } else if (const auto* buffer = std::get_if<markers::CommandBufferStart>(&marker)) {
      closeCommandBuffer(queue, timeOf(token));
      queue.command_buffer = log_.command_buffers.size();
      log_.command_buffers.push_back(
          {.id = buffer->command_buffer, .first_command = log_.commands.size(), .time = {timeOf(token)}});
    } else if (std::holds_alternative<markers::CommandBufferEnd>(marker)) {
      closeBarrier(queue, token);
      closeCommandBuffer(queue, timeOf(token));
    } else if (const auto* event = std::get_if<markers::Event>(&marker)) {
      queue.barrier_is_working = event->type == markers::kWaitEventsEvent ||
                                 event->type == markers::kPipelineBarrierEvent ||
                                 (event->type == markers::kInternalEvent && queue.barrier_is_working);
    } else if (std::holds_alternative<markers::LayoutTransition>(marker)) {
      queue.barrier_is_working = true;
    } else if (std::holds_alternative<markers::ApiCall>(marker)) {
      queue.barrier_is_working = false;
    }
  }

  void addEvent(QueueState& queue, const Token& token) {
    if (token.value == pm4::kThreadTraceMarker) {
      queue.markers.regainStep();
    } else if (token.value == pm4::kContextDone && token.queue == sqtt::kGraphicsQueue) {
      ++setup_.contexts_done;
      setup_.written_banks = 0;
    } else if (token.value == pm4::kPsPartialFlush && token.queue == sqtt::kGraphicsQueue) {
      setup_.after_idle = true;
      if (!queue.barrier) {
        openBarrier(queue, token, "PS_PARTIAL_FLUSH");
      }
    }
  }

  void openBarrier(QueueState& queue, const Token& token, std::string_view name) {
    closeBarrier(queue, token);
    queue.barrier = log_.commands.size();
    addCommand(CommandKind::kBarrier, token, queue.markers.describeBarrier(name));
  }

  void closeBarrier(QueueState& queue, const Token& token) {
    if (const auto index = std::exchange(queue.barrier, std::nullopt)) {
      TimeRange& wait = log_.commands[*index].work;
      wait.end = timeOf(token);
      if (token.queue == sqtt::kGraphicsQueue) {
        log_.other_waits.push_back(wait);
      }
    }
    queue.barrier_has_marker = queue.barrier_is_working = false;
  }

  void closeCommandBuffer(QueueState& queue, std::int64_t time) {
    if (const auto index = std::exchange(queue.command_buffer, std::nullopt)) {
      CommandBufferSpan& span = log_.command_buffers[*index];
      span.end_command = log_.commands.size();
      span.time.end = std::max(span.time.begin, time);
    }
  }

  void addContextWrite(std::uint16_t reg, const Token& token) {
    if (reg == kGfxCopyState) {
      setup_.written_banks = 0;
    } else if (isProgramState(reg)) {
      log_.writes.push_back({reg, token.value});
      setup_.written_banks |= 1 << token.context;
      if (!setup_.first_write) {
        setup_.first_write = timeOf(token);
      }
    } else {
      return;
    }
    enterBank(token);
  }

  void enterBank(const Token& token) {
    if (!entries_[token.context]) {
      entries_[token.context] = {clock_.timeOf(last_graphics_cycles_.value_or(token.cycles)), timeOf(token)};
    }
  }

  void addDraw(QueueState& queue, const Token& token) {
    queue.markers.regainStep();
    enterBank(token);
    setup_.end_write = log_.writes.size();
    setup_.entry = entries_[token.context].value_or(TimeRange{});
    setup_.sync_id = token.index;
    setup_.rolls = std::exchange(bank_, token.context).value_or(token.context) != token.context;
    Command& draw = addCommand(CommandKind::kDraw, token, queue.markers.describeDraw());
    draw.bank = token.context;
    draw.setup = setup_;
    setup_ = {.contexts_done = setup_.contexts_done};
    entries_ = {};
  }

  const ClockMap& clock_;
  Vocabulary& vocabulary_;
  CommandLog log_;
  std::vector<QueueState> queues_;
  DrawSetup setup_;                                              // of the draw to come
  std::array<std::optional<TimeRange>, kContextBanks> entries_;  // into each bank, since the last draw
  std::optional<std::uint8_t> bank_;                             // of the last draw
  std::optional<std::uint64_t> last_graphics_cycles_;
  std::optional<std::int64_t> buffer_stall_start_;
};

}  // namespace

CommandLog readCommands(const Engine& engine, const rgp::Profile& profile, rscap::TableBuilder& tables,
                        KnownPipelines& known) {
  Vocabulary vocabulary(profile, tables, known);
  CommandReader reader(engine.clock, vocabulary);
  for (const Token& token : engine.stream.tokens) {
    reader.add(token);
  }
  return reader.finish();
}

}  // namespace rollscope::trace
