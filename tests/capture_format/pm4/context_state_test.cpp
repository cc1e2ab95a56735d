#include "capture_format/pm4/context_state.h"

#include <gtest/gtest.h>

#include <random>

namespace rollscope::pm4 {
namespace {

using Writes = std::vector<RegisterWrite>;
constexpr RegisterValue kUnknown = kUnknownValue;

class ContextStateTest : public testing::Test {
 protected:
  void send(Opcode opcode, std::initializer_list<std::uint32_t> body) {
    std::vector<std::uint32_t> words;
    appendPacket(words, opcode, body);
    state_.replay(words);
  }

  Writes draw() {
    Writes writes;
    gap_ = state_.draw([&](const RegisterWrite& write) { writes.push_back(write); });
    return writes;
  }

  ContextState state_;
  Gap gap_;
};

TEST_F(ContextStateTest, TheFirstDrawNeverRolls) {
  send(Opcode::kSetContextReg, {5, 1});
  draw();
  EXPECT_FALSE(gap_.rolls());
  send(Opcode::kSetContextReg, {5, 1});
  EXPECT_EQ(draw(), (Writes{{5, 1, 1}}));
  EXPECT_TRUE(gap_.rolls());
}

TEST_F(ContextStateTest, ARunIgnoresTheModeBits) {
  send(Opcode::kSetContextRegIndex, {0x10000007, 10, 11});
  EXPECT_EQ(draw(), (Writes{{7, kUnknown, 10}, {8, kUnknown, 11}}));
}

TEST_F(ContextStateTest, PairsAndPackedPairs) {
  send(Opcode::kSetContextRegPairs, {9, 90, 3, 30});
  send(Opcode::kSetContextRegPairsPacked, {4, 1 | 2 << 16, 10, 20, 4 | 1 << 16, 40, 10});
  EXPECT_EQ(draw(),
            (Writes{{1, kUnknown, 10}, {2, kUnknown, 20}, {3, kUnknown, 30}, {4, kUnknown, 40}, {9, kUnknown, 90}}));
}

TEST_F(ContextStateTest, ReadModifyWriteKeepsUnmaskedBits) {
  send(Opcode::kSetContextReg, {1, 0xF0});
  draw();
  send(Opcode::kContextRegRmw, {1, 0x1F, 0xFF03});
  send(Opcode::kContextRegRmw, {2, 0x1F, 3});
  EXPECT_EQ(draw(), (Writes{{1, 0xF0, 0xE3}, {2, kUnknown, kUnknown}}));
}

TEST_F(ContextStateTest, LoadsAndCopiesMakeRegistersUnknown) {
  send(Opcode::kSetContextReg, {1, 10, 20, 30, 40, 50});
  draw();
  send(Opcode::kLoadContextRegIndex, {0, 0, 1, 2});
  send(Opcode::kLoadContextReg, {0, 0, 3, 1, 9, 1});
  send(Opcode::kCopyData, {1, 0, 0, 0xA005, 0});
  EXPECT_EQ(
      draw(),
      (Writes{{1, 10, kUnknown}, {2, 20, kUnknown}, {3, 30, kUnknown}, {5, 50, kUnknown}, {9, kUnknown, kUnknown}}));
}

TEST_F(ContextStateTest, OnlyContextRegistersRoll) {
  draw();
  send(Opcode::kCopyData, {5 << 8, 0, 0, 0xA005, 0});
  send(Opcode::kSetShReg, {1, 2});
  send(Opcode::kSetUconfigRegIndex, {0x10000242, 6});
  send(Opcode::kAcquireMem, {0});
  draw();
  EXPECT_FALSE(gap_.rolls());
  EXPECT_EQ(state_.topology(), 6U);
}

TEST_F(ContextStateTest, ThereAndBackIsNoChange) {
  send(Opcode::kSetContextReg, {1, 10});
  draw();
  send(Opcode::kSetContextReg, {1, 11});
  send(Opcode::kSetContextReg, {1, 10});
  EXPECT_FALSE(draw().at(0).changed());
}

TEST_F(ContextStateTest, AValueSetAgainAfterClearStateHasChanged) {
  send(Opcode::kSetContextReg, {1, 10, 20});
  draw();
  send(Opcode::kClearState, {0});
  send(Opcode::kSetContextReg, {1, 10});
  EXPECT_EQ(draw(), (Writes{{1, kUnknown, 10}}));
  EXPECT_EQ(state_.value(2), kUnknown);
}

TEST_F(ContextStateTest, RegistersOutOfRangeRollWithoutAName) {
  draw();
  send(Opcode::kSetContextReg, {0xFFFF, 1, 2});
  EXPECT_TRUE(draw().empty());
  EXPECT_TRUE(gap_.rolls() && gap_.changes_unnamed);
}

TEST_F(ContextStateTest, ACheckpointContinuesLikeTheOriginal) {
  std::mt19937 random(1);
  constexpr Opcode kOpcodes[] = {Opcode::kSetContextReg,       Opcode::kSetContextReg, Opcode::kSetContextRegPairs,
                                 Opcode::kLoadContextRegIndex, Opcode::kDrawIndexAuto, Opcode::kNumInstances,
                                 Opcode::kContextRegRmw,       Opcode::kClearState};
  for (int step = 0; step < 2000; ++step) {
    const auto small = [&] { return static_cast<std::uint32_t>(random() % 6); };
    send(kOpcodes[random() % (step % 5 == 0 ? 8 : 7)], {small() * 204, small(), small(), small()});
    ContextState restored;
    restored.replay(state_.checkpoint());
    ContextState original = state_;
    Writes expected;
    Writes actual;
    const Gap gap = original.draw([&](const RegisterWrite& write) { expected.push_back(write); });
    const Gap again = restored.draw([&](const RegisterWrite& write) { actual.push_back(write); });
    ASSERT_EQ(actual, expected) << step;
    ASSERT_EQ(again.rolls(), gap.rolls());
    ASSERT_EQ(again.clears_state, gap.clears_state);
    ASSERT_EQ(restored.checkpoint(), original.checkpoint());
  }
}

TEST(Packets, PaddingTakesOneWord) {
  const std::vector<std::uint32_t> words{kOneWordNop, kType2Filler, 0xC0012D00, 3, 2, 0xC0056900, 1};
  std::vector<Opcode> seen;
  EXPECT_EQ(forEachPacket(words, [&](const Packet& packet) { seen.push_back(packet.opcode); }), 5U);
  EXPECT_EQ(seen, (std::vector{Opcode::kNop, Opcode::kNop, Opcode::kDrawIndexAuto}));
}

}  // namespace
}  // namespace rollscope::pm4
