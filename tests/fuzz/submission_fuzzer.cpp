#include <algorithm>
#include <cstdlib>

#include "app/recorder/amdgpu/submission.h"
#include "app/recorder/virtual_radeon/device/playback.h"
#include "capture_format/pm4/packet.h"

// The input is GPU memory from address 0, all of which is submitted.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  const Bytes memory(data, size);
  int reads_left = 256;  // a chain in a circle would otherwise take a second to reach its limit
  const auto read = [&](std::uint64_t address, std::span<std::uint32_t> out) {
    const bool there = --reads_left > 0 && fits(memory, address, out.size_bytes());
    if (there) {
      std::memcpy(out.data(), data + address, out.size_bytes());
    }
    return there;
  };
  std::vector<std::uint32_t> words;
  recorder::appendIndirectBuffer({.ib_bytes = static_cast<std::uint32_t>(size)}, read, words);
  if (pm4::forEachPacket(words, [](const pm4::Packet&) {}) != words.size()) {
    std::abort();
  }
  recorder::playMemoryWrites(words, recorder::virtualGpus().front(), [](std::uint64_t, Bytes) {});
  return 0;
}
