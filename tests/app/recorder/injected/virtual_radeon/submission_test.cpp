#include "app/recorder/injected/amdgpu/submission.h"

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "app/recorder/injected/amdgpu/address_space.h"
#include "app/recorder/injected/amdgpu/streaming_copy.h"
#include "capture_format/pm4/packet.h"

namespace rollscope::recorder {
namespace {

using Stream = std::vector<std::uint32_t>;

Stream operator+(Stream left, const Stream& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Stream drawOf(std::uint32_t vertices) {
  Stream words;
  pm4::appendPacket(words, pm4::Opcode::kDrawIndexAuto, {vertices, 2});
  return words;
}

Stream callTo(std::uint32_t address, std::uint32_t size_dwords) {
  Stream words;
  pm4::appendPacket(words, pm4::Opcode::kIndirectBuffer, {address, 0, size_dwords});
  return words;
}

Stream jumpTo(std::uint32_t address, std::uint32_t size_dwords) { return callTo(address, size_dwords | 1U << 20); }

// Follows the buffer at the lowest address.
std::pair<bool, Stream> flatten(const std::map<std::uint64_t, Stream>& memory) {
  const auto read = [&](std::uint64_t address, std::size_t size) {
    const auto found = memory.find(address);
    return found != memory.end() && found->second.size() >= size ? Words(found->second).first(size) : Words();
  };
  const auto& [address, first] = *memory.begin();
  Stream words;
  const bool whole = appendIndirectBuffer(
      {.va_start = address, .ib_bytes = static_cast<std::uint32_t>(first.size() * 4)}, read, words);
  return {whole, words};
}

TEST(IndirectBuffers, ACallReturnsAndAJumpDoesNot) {
  const auto result = flatten({{0x100, drawOf(1) + callTo(0x200, 7) + drawOf(4) + jumpTo(0x400, 3) + drawOf(99)},
                               {0x200, drawOf(2) + jumpTo(0x300, 3)},
                               {0x300, drawOf(3)},
                               {0x400, drawOf(5)}});
  EXPECT_EQ(result, std::pair(true, drawOf(1) + drawOf(2) + drawOf(3) + drawOf(4) + drawOf(5)));
}

TEST(IndirectBuffers, ACallThatCannotBeReadLosesOnlyItsTarget) {
  EXPECT_EQ(flatten({{0x100, drawOf(1) + callTo(0x900, 3) + drawOf(2)}}), std::pair(false, drawOf(1) + drawOf(2)));
  EXPECT_EQ(flatten({{0x100, drawOf(1) + jumpTo(0x900, 3) + drawOf(2)}}), std::pair(false, drawOf(1)));
}

TEST(StreamingCopy, IsExactAtEveryAlignmentAndLength) {
  Stream memory(2200);
  std::iota(memory.begin(), memory.end(), 1);
  for (std::size_t first = 0; first <= 16; ++first) {
    for (const std::size_t size : {0, 1, 15, 16, 17, 40, 1024, 1039, 2100}) {
      const Words from = Words(memory).subspan(first, size);
      Stream words{7};
      appendFromGpuMemory(from, words);
      ASSERT_EQ(words, Stream{7} + Stream(from.begin(), from.end())) << first << " " << size;
    }
  }
}

TEST(IndirectBuffers, ACallToPacketsThatNoShaderHasWrittenLosesOnlyThose) {
  EXPECT_EQ(flatten({{0x100, drawOf(1) + callTo(0x200, 8) + drawOf(2)}, {0x200, Stream(8)}}),
            std::pair(false, drawOf(1) + drawOf(2)));
}

TEST(IndirectBuffers, APacketThatHidesAJumpByRunningPastTheEndIsLeftOut) {
  EXPECT_EQ(flatten({{0x100, drawOf(1) + Stream{0xC0091000} + jumpTo(0x200, 3) + drawOf(2)}}),
            std::pair(false, drawOf(1)));
}

TEST(IndirectBuffers, RandomChainsComeOutAsTheyWereLaidOut) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    std::map<std::uint64_t, Stream> memory{{0x9000, drawOf(77)}};
    Stream expected;
    Stream jump;
    for (std::uint32_t address = 0x500; address > 0; address -= 0x100) {
      Stream buffer;
      Stream flat;
      for (auto packets = 1 + random() % 40; packets > 0; --packets) {
        const auto choice = random() % 50;
        // Data may look like a jump.
        const Stream packet = choice == 0 ? Stream{0xC0041000} + jumpTo(0x9000, 3) + Stream{0} : drawOf(choice);
        buffer = buffer + (choice == 1 ? callTo(0x9000, 3) : packet);
        flat = flat + (choice == 1 ? drawOf(77) : packet);
      }
      memory[address] = buffer + jump;
      jump = jumpTo(address, memory[address].size());
      expected = flat + expected;
    }
    ASSERT_EQ(flatten(memory), std::pair(true, expected)) << trial;
  }
}

TEST(IndirectBuffers, ABufferThatCallsItselfEnds) {
  const auto [whole, words] = flatten({{0x100, drawOf(1) + callTo(0x100, 7)}});
  EXPECT_FALSE(whole);
  EXPECT_EQ(words.size(), 3U * (kMaxCallDepth + 1));
}

TEST(IndirectBuffers, AChainInACircleEnds) {
  Stream circle = jumpTo(0x100, 1000);
  circle.resize(1000);
  EXPECT_EQ(flatten({{0x100, circle}}), std::pair(false, Stream{}));
}

TEST(AddressSpace, IgnoresTheSignExtension) {
  AddressSpace space;
  space.apply({.handle = 7,
               .operation = AMDGPU_VA_OP_MAP,
               .va_address = 0xFFFF800000001000,
               .offset_in_bo = 64,
               .map_size = 256});
  const auto place = space.find(0x800000001010).value_or(AddressSpace::Place{});
  EXPECT_THAT(place, testing::FieldsAre(7, 80, 240));
  space.apply({.handle = 7, .operation = AMDGPU_VA_OP_UNMAP, .va_address = 0xFFFF800000001000});
  EXPECT_FALSE(space.find(0x800000001010));
}

TEST(AddressSpace, AgreesWithATableOfEveryByte) {
  std::mt19937 random(1);
  AddressSpace space;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> table(128);
  for (std::uint32_t step = 1; step < 500; ++step) {
    const bool clears = random() % 3 == 0;
    const drm_amdgpu_gem_va call{
        .handle = random() % 5 == 0 ? 0 : step,
        .operation = static_cast<std::uint32_t>(clears ? AMDGPU_VA_OP_CLEAR : AMDGPU_VA_OP_REPLACE),
        .va_address = random() % 96,
        .offset_in_bo = random() % 50,
        .map_size = 1 + random() % 30};
    space.apply(call);
    for (std::uint64_t i = 0; i < call.map_size; ++i) {
      const bool backed = !clears && call.handle != 0;
      table[call.va_address + i] = {backed ? call.handle : 0, backed ? call.offset_in_bo + i : 0};
    }
    for (std::uint64_t address = 0; address < table.size(); ++address) {
      const auto place = space.find(address).value_or(AddressSpace::Place{});
      ASSERT_EQ(std::pair(place.handle, place.offset), table[address]) << "step " << step << ", address " << address;
    }
  }
}

}  // namespace
}  // namespace rollscope::recorder
