#include "core/load/packets/barrier_spans.h"

#include <map>
#include <utility>

namespace rollscope {

std::vector<BarrierSpan> findBarrierSpans(const rscap::Batch& batch) {
  const rscap::Commands& commands = batch.commands;
  // Where the first and the last of the transfers before a command begin.
  std::map<std::size_t, std::pair<std::uint32_t, std::uint32_t>> transfers;
  for (const rscap::Range& range : batch.ranges) {
    if (range.kind == rscap::RangeKind::kTransfer && range.first_word != 0) {
      transfers.try_emplace(range.first_command, range.first_word, 0).first->second.second = range.first_word;
    }
  }
  const auto is_barrier = [&](std::size_t command) {
    return command < commands.first_word.size() && commands.kind[command] == rscap::CommandKind::kBarrier;
  };
  std::vector<BarrierSpan> spans;
  for (std::size_t command = 0; command < commands.first_word.size(); ++command) {
    if (!is_barrier(command)) {
      continue;
    }
    const auto before = transfers.find(command);
    const std::uint32_t first_word = before != transfers.end() ? before->second.second : commands.first_word[command];
    while (is_barrier(command + 1) && !transfers.contains(command + 1)) {
      ++command;
    }
    auto end_word = static_cast<std::uint32_t>(batch.packets.size());
    if (const auto after = transfers.find(command + 1); after != transfers.end()) {
      end_word = after->second.first;
    } else if (command + 1 < commands.first_word.size()) {
      end_word = commands.first_word[command + 1];
    }
    spans.push_back({first_word, end_word, before != transfers.end()});
  }
  return spans;
}

}  // namespace rollscope
