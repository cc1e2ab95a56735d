#include <benchmark/benchmark.h>

#include <random>

#include "app/recorder/injected/amdgpu/submission.h"
#include "capture_format/pm4/packet.h"
#include "capture_format/rscap/writer.h"

namespace rollscope::recorder {
namespace {

// About a frame of OpenArena through zink: 500 tagged draws in 80 KB.
std::vector<std::uint32_t> tappedFrame() {
  std::mt19937 random(1);
  std::vector<std::uint32_t> words;
  for (std::uint32_t draw = 0; draw < 500; ++draw) {
    const auto noise = static_cast<std::uint32_t>(random());
    pm4::appendPacket(words, pm4::Opcode::kCopyData, {0x505, draw, 0, 0xB58, 1});
    for (std::uint32_t reg = 0; reg < 7; ++reg) {
      pm4::appendPacket(words, pm4::Opcode::kSetContextReg, {0x200 + reg, noise >> reg & 1});
    }
    pm4::appendPacket(words, pm4::Opcode::kDrawIndex2, {4096, draw * 512, 1, noise % 900, 0});
    pm4::appendPacket(words, pm4::Opcode::kCopyData, {0x505, draw, 0, 0xB5C, 1});
  }
  return words;
}

// What the submitting thread pays.
void tapCopiesAFrame(benchmark::State& state) {
  const std::vector<std::uint32_t> frame = tappedFrame();
  const GpuMemoryReader read = [&](std::uint64_t, std::size_t) { return Words(frame); };
  std::vector<std::uint32_t> words;
  for ([[maybe_unused]] auto iteration : state) {
    words.clear();
    appendIndirectBuffer({.ib_bytes = static_cast<std::uint32_t>(frame.size() * 4)}, read, words);
    benchmark::DoNotOptimize(words.data());
  }
}
BENCHMARK(tapCopiesAFrame)->Unit(benchmark::kMicrosecond);

// What the stream's own thread pays.
void tapPacksAFrame(benchmark::State& state) {
  const rscap::Batch batch{.packets = SharedWords(tappedFrame())};
  rscap::Writer writer([](Bytes) { return Status(); }, -1);
  for ([[maybe_unused]] auto iteration : state) {
    writer.add(batch);
  }
}
BENCHMARK(tapPacksAFrame)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace rollscope::recorder
