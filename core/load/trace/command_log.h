// Reads draws, dispatches and barriers from an engine's tokens.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "capture_format/rgp/profile.h"
#include "capture_format/rscap/table_builder.h"
#include "core/model/thread_trace.h"

namespace rollscope::trace {

using timeline::TimeRange;

struct ContextWrite {
  std::uint16_t reg = 0;  // a pm4::RegisterId
  std::uint32_t value = 0;
};

// What the command processor did between one draw and the next.
struct DrawSetup {
  std::size_t end_write = 0;  // its writes follow the previous draw's in CommandLog::writes
  std::optional<std::int64_t> first_write;
  TimeRange entry;                // from the last token in the old context to the first in the new
  std::size_t contexts_done = 0;  // CONTEXT_DONE events issued before it
  std::uint16_t sync_id = 0;
  std::uint8_t written_banks = 0;  // a bit for each context ID on the writes since the last roll began
  bool rolls = false;              // its context ID is not the previous draw's
  bool after_idle = false;
};

// How an API marker describes the work that follows it.
struct Description {
  rscap::StringId name = 0;
  rscap::LabelId label = 0;
  rscap::PipelineId pipeline = 0;
  rscap::StringId calls = 0;
  std::optional<std::array<std::uint32_t, 3>> size;
  std::uint64_t entry_address = 0;
  std::uint64_t api_hash = 0;
};

struct Command : EventWork {
  rscap::CommandKind kind = rscap::CommandKind::kDraw;
  std::int64_t certain_end = 0;  // its waves ran until then, whatever the error between engines' clocks
  Description description;
  DrawSetup setup;  // for a draw
};

struct CommandBufferSpan {
  std::uint32_t id = 0;
  std::size_t first_command = 0;
  std::size_t end_command = 0;
  TimeRange time;  // in the command processor
};

// One run's draws, dispatches and barriers in the order of issue, in the capture's time.
struct CommandLog {
  std::vector<Command> commands;
  std::vector<ContextWrite> writes;
  std::vector<CommandBufferSpan> command_buffers;  // by first command
  std::vector<TimeRange> other_waits;              // graphics barriers, and stalls of the trace's own buffer
  std::vector<std::int64_t> context_ends;          // when each CONTEXT_DONE reached the bottom of the pipe
};

// The pipelines of earlier runs, so that one which runs in several keeps its id.
using KnownPipelines = std::map<std::array<std::uint64_t, 7>, rscap::PipelineId>;

CommandLog readCommands(const Engine& engine, const rgp::Profile& profile, rscap::TableBuilder& tables,
                        KnownPipelines& known);

}  // namespace rollscope::trace
