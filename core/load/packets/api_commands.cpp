#include "core/load/packets/api_commands.h"

#include <algorithm>
#include <optional>

#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/hazards_codec.h"
#include "core/base/safe_text.h"
#include "core/load/packets/layer_details.h"

namespace rollscope {
namespace {

constexpr std::uint16_t kRecordedFlags = 0xFF;

// Beyond these, sums of times could overflow; no clock gives them.
constexpr std::int64_t kLatestNs = std::int64_t{1} << 61;
constexpr std::int64_t kLongestNs = std::int64_t{1} << 42;

void checkTimes(rscap::Commands& commands) {
  commands.flags.resize(commands.size());
  for (std::uint16_t& flags : commands.flags) {
    flags &= kRecordedFlags;
  }
  for (std::size_t row = 0; row < commands.start_ns.size(); ++row) {
    if (static_cast<std::uint64_t>(commands.start_ns[row]) > kLatestNs ||
        static_cast<std::uint64_t>(commands.duration_ns[row]) > kLongestNs) [[unlikely]] {
      commands.flags[row] |= rscap::kBadStamp;
      commands.start_ns[row] = commands.duration_ns[row] = 0;
    }
  }
}

void checkInterval(std::int64_t& start_ns, std::int64_t& end_ns) {
  if (start_ns < 0 || end_ns < start_ns || end_ns > kLatestNs || end_ns - start_ns > kLongestNs) {
    start_ns = end_ns = 0;
  }
}

// The one place where extensions are decoded. One of a type that this version does not know is left out.
void takeExtension(const rscap::Extension& extension, std::uint32_t row, Block& block) {
  if (extension.type == hazards::kExecutionType) {
    block.executions.push_back({row, hazards::decodeExecution(extension).map([](hazards::Execution&& execution) {
                                  return std::make_shared<const hazards::Execution>(std::move(execution));
                                })});
  } else if (extension.type == annotations::Plot::kType) {
    if (auto plot = rscap::decode<annotations::Plot>(extension.payload)) {
      for (std::string* text : {&plot->chart, &plot->series, &plot->x_title}) {
        *text = validUtf8(std::move(*text));
      }
      block.plots.push_back(std::move(*plot));
    }
  } else if (extension.type == annotations::ResultCheck::kType) {
    if (auto check = rscap::decode<annotations::ResultCheck>(extension.payload)) {
      check->name = validUtf8(std::move(check->name));
      block.result_checks.push_back(std::move(*check));
    }
  }
}

// Moves the side tables over, with `row_of` turning command numbers into rows.
template <typename RowOf>
void takeSideTables(rscap::Batch& batch, Block& block, RowOf row_of) {
  for (rscap::Range range : batch.ranges) {
    range.first_command = row_of(range.first_command);
    range.end_command = std::max<std::uint32_t>(row_of(range.end_command), range.first_command);
    checkInterval(range.start_ns, range.end_ns);
    block.ranges.push_back(range);
  }
  block.submits = std::move(batch.submits);
  std::uint32_t row = 0;
  for (rscap::Submit& submit : block.submits) {
    submit.first_command = row = std::clamp<std::uint32_t>(submit.first_command, row, block.size());
    checkInterval(submit.cpu_start_ns, submit.cpu_end_ns);
    checkInterval(submit.gpu_start_ns, submit.gpu_end_ns);
  }
  for (const rscap::Extension& extension : batch.extensions) {
    takeExtension(extension, row_of(extension.first_command), block);
  }
}

// A multi-draw is several packets under one command, which share its counts and its time by their size.
void attachCommand(const rscap::Commands& commands, std::size_t command, std::size_t first, std::size_t end,
                   Block& block) {
  rscap::Commands& events = block.events;
  const auto weight = [&](std::size_t row) {
    return events.kind[row] == commands.kind[command] ? 1 + static_cast<double>(events.primitives[row]) : 0;
  };
  double total = 0;
  for (std::size_t row = first; row < end; ++row) {
    total += weight(row);
  }
  double before = 0;
  for (std::size_t row = first; row < end; ++row) {
    events.label[row] = valueAt(commands.label, command);
    const double share = weight(row);
    if (share == 0) {
      continue;
    }
    const auto portion = [&](std::uint64_t whole, double of) {
      return static_cast<std::uint64_t>(static_cast<double>(std::min<std::uint64_t>(whole, kLatestNs)) * (of / total));
    };
    const StringId name = valueAt(commands.name, command);
    events.name[row] = name != 0 ? name : events.name[row];
    events.pipeline[row] = valueAt(commands.pipeline, command);
    events.calls[row] = before == 0 ? valueAt(commands.calls, command) : 0;
    events.flags[row] = (events.flags[row] & ~rscap::kUntimed) | (commands.flags[command] & ~rscap::kSizeUnknown);
    if (block.has(row, rscap::kCounted)) {
      events.fragments.resize(block.size());
      events.primitives[row] = portion(valueAt(commands.primitives, command), share);
      events.fragments[row] = portion(valueAt(commands.fragments, command), share);
    }
    if (!commands.start_ns.empty()) {
      events.start_ns[row] = commands.start_ns[command] + portion(commands.duration_ns[command], before);
      events.duration_ns[row] = portion(commands.duration_ns[command], share);
    }
    before += share;
  }
}

// The waits for idle of barriers that have no tags go by the name of the last. The first wait gets its time.
void nameWaits(const rscap::Commands& commands, const BarrierRun& run, Block& block) {
  const std::uint32_t last = run.end_command - 1;
  std::optional<std::uint32_t> first_wait;
  for (std::uint32_t row = run.rows.first; row < run.rows.end; ++row) {
    if (block.events.kind[row] != EventKind::kBarrier) {
      continue;
    }
    if (!first_wait) {
      attachCommand(commands, last, row, row + 1, block);
      first_wait = row;
    }
    block.events.name[row] = block.events.name[*first_wait];
    block.events.label[row] = block.events.label[*first_wait];
  }
}

void startPassAt(std::size_t row, Block& block) {
  if (row < block.size()) {
    block.events.flags[row] |= kStartsPass;
  }
}

}  // namespace

void takeCommands(rscap::Batch batch, Block& block) {
  checkTimes(batch.commands);
  block.events = std::move(batch.commands);
  takeSideTables(batch, block, [&](std::uint32_t command) { return std::min<std::size_t>(command, block.size()); });
  for (const rscap::Range& range : block.ranges) {
    if (range.kind == rscap::RangeKind::kRenderPass && range.first_command < range.end_command &&
        (block.passes.empty() || block.passes.back().end_row <= range.first_command)) {
      block.passes.push_back({.first_row = range.first_command, .end_row = range.end_command});
    }
  }
}

void attachCommands(rscap::Batch batch, Block& block) {
  rscap::Commands& commands = batch.commands;
  rscap::Commands& events = block.events;
  checkTimes(commands);
  if (commands.size() > 0) {
    for (auto* column : {&events.label, &events.pipeline, &events.calls}) {
      column->resize(block.size());
    }
  }
  if (!commands.start_ns.empty()) {
    events.start_ns.resize(block.size());
    events.duration_ns.resize(block.size());
    std::for_each(events.flags.begin(), events.flags.end(), [](std::uint16_t& flags) { flags |= rscap::kUntimed; });
  }

  std::vector<RowSpan> command_rows;
  std::uint32_t done = 0;
  for (std::size_t command = 0; command < commands.size(); ++command) {
    const std::uint32_t first = std::max(done, rowAtWord(block, valueAt(commands.first_word, command)));
    const std::uint32_t end = std::max(first, rowAtWord(block, valueAt(commands.end_word, command)));
    if (command > 0 && valueAt(commands.label, command) == valueAt(commands.label, command - 1)) {
      std::fill(events.label.begin() + done, events.label.begin() + first, valueAt(commands.label, command));
    }
    attachCommand(commands, command, first, end, block);
    if (commands.kind[command] == EventKind::kBarrier) {
      startPassAt(first, block);
    }
    command_rows.push_back({first, end});
    done = end;
  }
  const std::vector<BarrierRun> runs = findBarrierRuns(batch, command_rows, block);
  for (const BarrierRun& run : runs) {
    if (const RowSpan own = command_rows[run.first_command]; own.first == own.end) {
      nameWaits(commands, run, block);
    }
  }
  attachLayerDetails(batch, command_rows, runs, block);

  for (rscap::Submit& submit : batch.submits) {
    submit.first_command = rowAtWord(block, submit.first_word);
  }
  if (commands.size() > 0) {
    block.ranges.clear();  // the layer's command buffers take the place of the driver's markers
  }
  takeSideTables(batch, block,
                 [&](std::uint32_t command) { return command < commands.size() ? command_rows[command].first : done; });
  for (const rscap::Range& range : block.ranges) {
    if (range.kind == rscap::RangeKind::kRenderPass) {
      startPassAt(range.first_command, block);
    }
  }
}

}  // namespace rollscope
