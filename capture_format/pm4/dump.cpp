#include "capture_format/pm4/dump.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "capture_format/pm4/packet.h"

namespace rollscope::pm4 {
namespace {

class BufferJoiner {
 public:
  explicit BufferJoiner(Dump& dump) : dump_(dump), used_(dump.buffers.size()) {
    for (std::size_t index = 0; index < dump.buffers.size(); ++index) {
      if (const auto address = dump.buffers[index].address) {
        callees_[bitsOf(*address, 47, 2)].copies.push_back(index);
      }
      most_words_ += kMostRepeats * dump.buffers[index].words.size();
    }
  }

  std::vector<std::uint32_t> join() {
    for (std::size_t index = 0; index < used_.size(); ++index) {
      if (!used_[index]) {
        append(index, 0);
      }
    }
    if (cut_) {
      dump_.damage("its buffers call each other too deeply or too often, so some calls are not followed");
    }
    return std::move(words_);
  }

 private:
  // umr prints a buffer again for each call, and PAL prints it once.
  struct Callee {
    std::vector<std::size_t> copies;
    std::size_t next = 0;
  };

  static constexpr std::size_t kMostRepeats = 16;
  static constexpr int kMostDepth = 256;

  std::optional<std::size_t> calleeOf(const Packet& call) {
    const auto found = callees_.find(bitsOf(std::uint64_t{call.word(1)} << 32 | call.word(0), 47, 2));
    if (found == callees_.end()) {
      return std::nullopt;
    }
    Callee& callee = found->second;
    while (callee.next + 1 < callee.copies.size() && used_[callee.copies[callee.next]]) {
      ++callee.next;
    }
    return callee.copies[callee.next];
  }

  void append(std::size_t index, int depth) {
    used_[index] = true;
    const Words words = dump_.buffers[index].words;
    walked_words_ += words.size();
    forEachPacket(words, [&](const Packet& packet) {
      if (packet.opcode == Opcode::kIndirectBuffer) {
        const auto callee = calleeOf(packet);
        cut_ |= callee && (depth == kMostDepth || walked_words_ > most_words_);
        if (callee && !cut_) {
          append(*callee, depth + 1);
          return;
        }
        if (dump_.chains_are_inline && bitsOf(packet.word(2), 20, 20) != 0) {
          return;
        }
      }
      words_.insert(words_.end(), words.begin() + packet.offset, words.begin() + packet.end());
    });
  }

  Dump& dump_;
  std::vector<bool> used_;
  std::map<std::uint64_t, Callee> callees_;
  std::vector<std::uint32_t> words_;
  std::size_t walked_words_ = 0;
  std::size_t most_words_ = std::size_t{1} << 22;
  bool cut_ = false;
};

}  // namespace

void Dump::damage(std::string text) {
  constexpr std::size_t kMaxNotes = 1000;  // far more than are shown
  if (notes.size() < kMaxNotes) {
    notes.push_back({true, std::move(text)});
  }
}

ParsedPackets Dump::join() && {
  std::vector<std::uint32_t> words = BufferJoiner(*this).join();
  if (other_queue_blocks > 0) {
    notes.push_back({false, fmt::format("blocks of queues other than graphics were left out: {}", other_queue_blocks)});
  }
  return {std::move(words), std::move(notes), std::move(chip)};
}

}  // namespace rollscope::pm4
