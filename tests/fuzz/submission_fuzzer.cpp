#include <algorithm>

#include "app/recorder/injected/amdgpu/submission.h"
#include "app/recorder/injected/virtual_radeon/device/playback.h"

// The input is GPU memory from address 0, all of which is submitted.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  std::vector<std::uint32_t> memory(size / 4);
  std::copy_n(data, memory.size() * 4, reinterpret_cast<std::uint8_t*>(memory.data()));
  int reads_left = 256;  // a chain in a circle would otherwise take a second to reach its limit
  const auto read = [&](std::uint64_t address, std::size_t size_dwords) {
    const bool there = --reads_left > 0 && fits(asBytes(Words(memory)), address, size_dwords * 4);
    return there ? Words(memory).subspan(address / 4, size_dwords) : Words();
  };
  std::vector<std::uint32_t> words;
  recorder::appendIndirectBuffer({.ib_bytes = static_cast<std::uint32_t>(size)}, read, words);
  reads_left = 256;
  recorder::playMemoryWrites(words, recorder::virtualGpus().front(), read, [](std::uint64_t, Bytes) {});
  return 0;
}
