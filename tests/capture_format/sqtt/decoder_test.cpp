#include "capture_format/sqtt/decoder.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "tests/support/files.h"
#include "tests/support/trace/expected.h"
#include "tests/support/trace/stream_builder.h"

namespace rollscope::sqtt {
namespace {

using test::StreamBuilder;
using testing::HasSubstr;

EngineTrace decodeText(const std::string& bytes, const StreamHint& hint = {}) {
  return decodeStream(asBytes(bytes), hint).value();
}

std::uint32_t& countIn(TracedWave& wave, Category category) {
  return wave.instructions[static_cast<std::size_t>(category)];
}

void expectWellFormed(const EngineTrace& trace) {
  std::uint64_t previous_start = 0;
  for (const Wave& wave : trace.waves) {
    ASSERT_LE(previous_start, wave.start_cycles);
    ASSERT_LE(wave.start_cycles, wave.end_cycles);
    ASSERT_LE(wave.end_cycles, trace.end_cycles);
    previous_start = wave.start_cycles;
  }
  for (const TracedWave& traced : trace.traced_waves) {
    ASSERT_LT(traced.wave, trace.waves.size());
  }
}

TEST(ThreadTraceCorpus, EveryStreamMatchesAmdsDecoder) {
  REQUIRE_CORPUS();
  const auto files = test::corpusFiles("sqtt", ".att");
  ASSERT_FALSE(files.empty());
  for (const auto& file : files) {
    SCOPED_TRACE(file);
    const std::string bytes = test::readFile(file);
    EXPECT_TRUE(looksLikeStream(asBytes(bytes)));
    test::expectSameAsOracle(decodeText(bytes), test::expectedValuesOf(file));
  }
}

TEST(ThreadTraceCorpus, CutAndFlippedStreamsStayWellFormed) {
  REQUIRE_CORPUS();
  for (const char* name : {"sqtt/gfx950/gemm_se0.att", "sqtt/gfx1100/gemm_se0.att", "sqtt/gfx1201/gemm_se0.att"}) {
    const std::string whole = test::readFile(test::corpusPath(name));
    const EngineTrace all = decodeText(whole);
    for (std::size_t offset = 8; offset < whole.size(); offset += 13) {
      const EngineTrace cut = decodeText(whole.substr(0, offset));
      expectWellFormed(cut);
      ASSERT_LE(cut.waves.size(), all.waves.size());
      std::string flipped = whole;
      flipped[offset] = static_cast<char>(flipped[offset] ^ 1 << offset % 8);
      expectWellFormed(decodeText(flipped));
    }
  }
}

class SyntheticRdna : public testing::TestWithParam<Generation> {};
INSTANTIATE_TEST_SUITE_P(Generations, SyntheticRdna,
                         testing::Values(Generation::kGfx10, Generation::kGfx11, Generation::kGfx12));

// The table-driven loop against plain bookkeeping of what was put into the stream.
TEST_P(SyntheticRdna, RandomTokensDecodeToWhatWasWritten) {
  constexpr auto kOps = std::to_array<std::pair<unsigned, Category>>(
      {{0, Category::kSalu}, {1, Category::kSmem}, {3, Category::kJump}, {41, Category::kLds}, {47, Category::kVmem}});
  std::mt19937 random(7);
  StreamBuilder stream(GetParam());
  std::vector<Wave> waves;
  std::vector<TracedWave> traced;
  std::uint64_t now = 0;
  for (int round = 0; round < 200; ++round) {
    const test::WaveSlot where = round % 2 == 0 ? test::WaveSlot{.slot = random() % 16}
                                                : test::WaveSlot{1, random() % 8, random() % 4, random() % 20};
    stream.at(now += random() % 100).waveStart(where, 0, 96 + round % 32);
    Wave wave{.start_cycles = now,
              .cu = static_cast<std::uint8_t>(where.array * 128 + where.unit),
              .simd = static_cast<std::uint16_t>(where.simd),
              .slot = static_cast<std::uint16_t>(where.slot),
              .lanes = static_cast<std::uint16_t>(1 + round % 32),
              .has_start = 1,
              .has_end = 1};
    TracedWave counts{.wave = static_cast<std::uint32_t>(round)};
    for (int i = 0; i < 20; ++i) {
      const auto [op, category] = kOps[random() % kOps.size()];
      stream.at(now += random() % 24)
          .instruction(where.slot, op)
          .instruction(where.slot, 80)
          .raw(0b1110, 8)
          .raw(0, random() % 20 * 4);
      stream.raw(0b011 | where.slot << 7, 12).raw(0b00100 | 1 << (8 + where.slot % 16), 24).write(0xA000, random());
      ++countIn(counts, category);
      ++countIn(counts, Category::kValu);
      ++countIn(counts, Category::kImmediate);
    }
    wave.end_cycles = now += 2;
    stream.at(now).waveEnd(where);
    countIn(counts, Category::kMessage) = 1;
    waves.push_back(wave);
    if (where.array == 0) {
      traced.push_back(counts);
    }
  }
  const EngineTrace trace = decodeText(stream.build());
  EXPECT_EQ(trace.waves, waves);
  EXPECT_EQ(trace.traced_waves, traced);
  EXPECT_EQ(trace.tokens.size(), 200 * 20);
  EXPECT_EQ(trace.bad_tokens.count, 0);
}

TEST_P(SyntheticRdna, CommandsKeepTheirFields) {
  StreamBuilder stream(GetParam());
  stream.at(10)
      .write(0xA200, 0xF0000076, 5)
      .at(500)
      .draw(5, 9)
      .dispatch()
      .issueEvent(5)
      .clockSample(123456)
      .at(505)
      .eventAtBottom(5)
      .sync(2, 9)
      .losePackets();
  const EngineTrace trace = decodeText(stream.build());
  using enum Token::Kind;
  EXPECT_EQ(trace.tokens, (std::deque<Token>{{10, 0xF0000076, 0xA200, kRegisterWrite, 0, 5},
                                             {500, 0, 9, kDraw, 0, 5},
                                             {500, 0x8045, 0, kDispatch, kFirstComputeQueue},
                                             {500, 5, 0, kEventIssued},
                                             {505, 5, 0, kEventAtBottom},
                                             {505, 9, 2, kSync},
                                             {505, 0, 0, kPacketsLost}}));
  EXPECT_EQ(trace.clock_samples, (std::vector<ClockSample>{{500, 123456}}));
  EXPECT_EQ(trace.lost_packets.count, 1);
}

TEST_P(SyntheticRdna, WavesCutByTheTraceAreMarked) {
  StreamBuilder stream(GetParam());
  stream.at(10).waveStart({.slot = 1}).at(20).waveEnd({.slot = 2}).at(30).waveStart({.slot = 1}).at(40).dispatch();
  std::vector<std::array<std::uint64_t, 4>> found;
  for (const Wave& wave : decodeText(stream.build()).waves) {
    found.push_back({wave.start_cycles, wave.has_start, wave.end_cycles, wave.has_end});
  }
  EXPECT_EQ(found, (decltype(found){{0, 0, 20, 1}, {10, 1, 30, 0}, {30, 1, 40, 0}}));
}

TEST_P(SyntheticRdna, AContextSwitchEndsAndRestartsAWave) {
  StreamBuilder stream(GetParam());
  stream.at(10)
      .waveStart({})
      .at(20)
      .waveStart({}, 0, 66)
      .waveStart({.slot = 3}, 0, 80)
      .at(30)
      .waveStart({}, 0, 68)
      .at(40)
      .waveEnd({});
  const EngineTrace trace = decodeText(stream.build());
  ASSERT_EQ(trace.waves.size(), 2);
  EXPECT_EQ(trace.waves[0].end_cycles, 20);
  EXPECT_EQ(trace.waves[1].start_cycles, 30);
}

TEST_P(SyntheticRdna, TheTrapHandlersInstructionsAreNotTheWaves) {
  StreamBuilder stream(GetParam());
  stream.waveStart({}).instruction(0, 1).instruction(0, 6).instruction(0, 0).instruction(0, 117).waveEnd({});
  TracedWave expected;
  countIn(expected, Category::kSmem) = countIn(expected, Category::kTrap) = 1;
  EXPECT_EQ(decodeText(stream.build()).traced_waves, std::vector{expected});
}

TEST_P(SyntheticRdna, AnInvalidTokenIsCountedWithItsOffset) {
  const EngineTrace trace = decodeText(StreamBuilder(GetParam()).dispatch().raw(0b0111, 4).dispatch().build());
  EXPECT_EQ(trace.bad_tokens.count, 1);
  EXPECT_EQ(trace.bad_tokens.first_offset, 16);
  EXPECT_EQ(trace.tokens.size(), 2);
}

// A long stream is decoded on one thread or two, with room for its waves taken by estimate.
TEST_P(SyntheticRdna, ALongStreamDecodesLikeItsParts) {
  std::mt19937 random(11);
  StreamBuilder stream(GetParam());
  for (std::uint64_t wave = 0; wave < 500; ++wave) {
    const test::WaveSlot where{.unit = random() % 2, .slot = wave % 16};
    stream.at(wave * 10)
        .waveStart(where)
        .instruction(where.slot, random() % 5)
        .at(wave * 10 + 20 + random() % 100)
        .waveEnd(where);
  }
  const std::string part = stream.build();
  const EngineTrace one = decodeText(part);
  std::string bytes = part.substr(0, 8) + std::string(1 << 20, '\0');
  std::vector<Wave> waves;
  std::vector<TracedWave> traced;
  for (std::uint64_t offset = 0; bytes.size() < 6 << 20; offset += one.end_cycles, bytes += part) {
    for (TracedWave wave : one.traced_waves) {
      wave.wave += waves.size();
      traced.push_back(wave);
    }
    for (Wave wave : one.waves) {
      wave.start_cycles += offset;
      wave.end_cycles += offset;
      waves.push_back(wave);
    }
  }
  for (const bool has_spare_core : {false, true}) {
    const EngineTrace all = decodeStream(asBytes(bytes), {}, {.has_spare_core = has_spare_core}).value();
    EXPECT_TRUE(all.waves == waves);
    EXPECT_TRUE(all.traced_waves == traced);
  }
}

TEST(SyntheticGfx9, ABareStreamTakesItsGenerationFromTheContainer) {
  const std::vector<std::uint32_t> words = {
      3 | 1 << 4 | 2 << 6 | 64 << 22,            // after 4 cycles a wave starts on unit 2
      2 | 1 << 10 | 1 << 15 | 0xADFCU << 16, 2,  // a draw in bank 3
      10 << 4 | 2 << 13 | (6 | 2 << 6) << 16};   // after 40 more, packets are lost and the wave ends
  const std::string bytes(asText(asBytes(Words(words))));
  EXPECT_FALSE(decodeStream(asBytes(bytes)));
  const EngineTrace trace = decodeText(bytes, {Generation::kGfx9});
  EXPECT_EQ(
      trace.waves,
      (std::vector<Wave>{{.start_cycles = 4, .cu = 2, .end_cycles = 44, .lanes = 64, .has_start = 1, .has_end = 1}}));
  EXPECT_EQ(trace.tokens.at(0), (Token{4, 2, 0, Token::Kind::kDraw, 0, 3}));
  EXPECT_EQ(trace.lost_packets.first_offset, 12);
}

TEST(ThreadTrace, ANewerTokenVersionIsRefusedByName) {
  const std::string bytes("\x91\x02\0\0\0\0\0\0", 8);
  EXPECT_TRUE(looksLikeStream(asBytes(bytes)));
  EXPECT_THAT(decodeStream(asBytes(bytes)).error().message, HasSubstr("token version 5"));
}

}  // namespace
}  // namespace rollscope::sqtt
