#include "tests/support/trace/sum_trace.h"

#include <map>

namespace rollscope::test {

void dispatchAt(StreamBuilder& stream, std::uint64_t entry) {
  constexpr std::uint64_t kPipe = StreamBuilder::kAsyncCompute;
  stream.write(0xC, entry >> 8 & 0xFFFFFFFF, 0, kPipe).write(0xD, entry >> 40, 0, kPipe).dispatch();
}

void addToken(StreamBuilder& stream, std::uint64_t slot, char letter) {
  static const std::map<char, std::uint64_t> ops{{'S', 0}, {'M', 1},  {'J', 3},  {'N', 4},  {'C', 5},
                                                 {'X', 9}, {'V', 10}, {'B', 19}, {'G', 35}, {'L', 41}};
  if (letter == 'I') {
    stream.raw(0b1101 | slot << 7, 12);
  } else {
    stream.instruction(slot, ops.at(letter));
  }
}

StreamBuilder sumTrace(const SumSpec& spec) {
  StreamBuilder stream(sqtt::Generation::kGfx10);
  dispatchAt(stream, spec.entry);
  for (std::uint64_t wave = 0; wave < spec.waves; ++wave) {
    // A '~' waits for memory, and a '|' for the other waves.
    std::string letters = "IMMISNVVVV";
    for (std::uint64_t turn = spec.turns + wave; turn > 0; --turn) {
      letters += turn > 1 ? "GVVSS~IVJ" : "GVVSS~IVN";
    }
    letters += "JVVLIB|LIG";
    const WaveSlot where{.slot = wave % 16};
    std::uint64_t now = 100 + wave * spec.wave_spacing;
    stream.at(now).waveStart(where);
    std::size_t tokens = 0;
    for (const char letter : letters) {
      if (letter == '~' || letter == '|') {
        now += letter == '~' ? spec.memory_cycles : spec.barrier_cycles;
      } else if (now += 2; wave > 0 || spec.dropped != tokens++) {
        addToken(stream.at(now), where.slot, letter);
      }
    }
    stream.at(now + 2).waveEnd(where);
  }
  return stream;
}

}  // namespace rollscope::test
