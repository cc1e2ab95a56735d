#include <gmock/gmock.h>

#include <map>
#include <tuple>

#include "core/analysis/compare/diff.h"
#include "core/analysis/instructions/timing.h"
#include "tests/support/archives.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"
#include "tests/support/read_back.h"
#include "tests/support/tables.h"
#include "tests/support/trace/bare_code.h"
#include "tests/support/trace/profile_builder.h"
#include "tests/support/trace/sum_trace.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class InstructionTiming : public testing::Test {
 protected:
  Report reportWith(const StreamBuilder& stream, const std::string& code) const {
    return analyze(loadContents(stream.build(), "t.att", {.code_objects = {folder_.write("k.co", code)}}));
  }
  isa::Timing timingOf(const StreamBuilder& stream) const { return *reportWith(stream, sum_).instruction_timing; }
  static isa::Timing timingOf(const Capture& capture) { return *analyze(capture).instruction_timing; }

  static std::uint32_t lineOf(const isa::KernelTiming& kernel, std::uint64_t address) {
    return kernel.program->lineAt(address);
  }
  static isa::LineTimes timesAt(const isa::KernelTiming& kernel, std::uint64_t address) {
    return kernel.times.at(lineOf(kernel, address));
  }

  TempFolder folder_;
  const std::string sum_ = readFile(sourcePath("tests/fixtures/code/sum.co"));
};

TEST_F(InstructionTiming, SumsEachLineAndFindsWhatItsWaitsAreFor) {
  const isa::Timing timing = timingOf(sumTrace());
  ASSERT_EQ(timing.kernels.size(), 1) << timing.absence;
  const isa::KernelTiming& kernel = timing.kernels[0];
  constexpr int kTurns = 4 + 5 + 6;
  const isa::LineTimes wait = timesAt(kernel, 0x1658);
  EXPECT_EQ(std::tuple(wait.hits, wait.gap, wait.latency, wait.stall),
            std::tuple(kTurns, kTurns * 102, kTurns * 102, kTurns * 101));
  EXPECT_EQ(timesAt(kernel, 0x1660).taken, kTurns - 3);
  EXPECT_EQ(timesAt(kernel, 0x1668).hits, 0);
  // The barrier's wait shows in the next line's gap, but is the barrier's time.
  EXPECT_EQ(timesAt(kernel, 0x1684).gap, 3 * 12);
  EXPECT_EQ(timesAt(kernel, 0x1680).time, 3 * 13);
  EXPECT_THAT(kernel.waits_for[lineOf(kernel, 0x1658)], ElementsAre(lineOf(kernel, 0x1638)));
  EXPECT_THAT(kernel.waits_for[lineOf(kernel, 0x1614)], ElementsAre(1, 2));
  EXPECT_THAT(kernel.waits_for[lineOf(kernel, 0x168C)], ElementsAre(lineOf(kernel, 0x1684)));
}

TEST_F(InstructionTiming, TheBoundFollowsTheTrace) {
  const auto bound = [&](const SumSpec& spec) { return timingOf(sumTrace(spec)).kernels.at(0).bound; };
  EXPECT_EQ(bound({}).id, "memory");
  EXPECT_THAT(bound({}).sentence, HasSubstr("in the loop from 0x1638 to 0x1660 (5 turns a wave), most at 0x1658"));
  EXPECT_THAT(bound({.barrier_cycles = 5000}).sentence, testing::MatchesRegex("Barriers bound it.*most at 0x1680\\."));
  EXPECT_EQ(bound({.memory_cycles = 0}).id, "alu");
  EXPECT_EQ(bound({.waves = 12, .wave_spacing = 700}).id, "occupancy");
}

TEST_F(InstructionTiming, AWaveThatLostATokenIsCountedAndLeftOut) {
  const isa::KernelTiming others = timingOf(sumTrace({.waves = 2, .turns = 2})).kernels.at(0);
  for (std::size_t token = 0; token < 27; ++token) {
    const isa::Timing timing = timingOf(sumTrace({.turns = 1, .dropped = token}));
    ASSERT_EQ(timing.unsound, 1) << token;
    EXPECT_EQ(timing.kernels.at(0).hits(), others.hits());
    EXPECT_EQ(timesAt(timing.kernels.at(0), 0x1658).latency, timesAt(others, 0x1658).latency);
  }
  const isa::Timing lossy = timingOf(sumTrace({.wave_spacing = 1000}).at(200).losePackets());
  EXPECT_EQ(lossy.kernels.at(0).unsound, 1);
  EXPECT_THAT(lossy.warnings, ElementsAre(HasSubstr("1 wave is left out as unsound")));
}

TEST_F(InstructionTiming, WrongCodeIsRefusedAndNoCodeIsExplained) {
  const auto absence = [](const isa::Timing& timing) { return timing.kernels.empty() ? timing.absence : "timed"; };
  EXPECT_THAT(absence(timingOf(sumTrace({.entry = kSumLoadAddress + kSumEntry + 0x100}))),
              HasSubstr("no kernel starts at"));
  const StreamBuilder elsewhere = sumTrace({.entry = kBareEntry});
  EXPECT_THAT(absence(*reportWith(elsewhere, bareCode({0xBF800000, 0x7E060280, 0xBF810000})).instruction_timing),
              HasSubstr("refused, since 0 of 3 waves fit it: the token at 0x104"));
  EXPECT_THAT(absence(*reportWith(elsewhere, bareCode({0xBFB00000}, 0x41)).instruction_timing),
              HasSubstr("it is for gfx11"));
  EXPECT_THAT(absence(timingOf(loadContents(sumTrace().build(), "t.att"))), HasSubstr("--code-object"));
  EXPECT_THAT(absence(timingOf(sumTrace({.waves = 0}))), HasSubstr("rocprofv3 --att"));
  EXPECT_THAT(loadError(sum_, "sum.co"), HasSubstr("--code-object"));
}

TEST_F(InstructionTiming, FollowsCallsAndStepsOverTraps) {
  const auto target = [](std::uint64_t address) { return 0b0100001 | (0x8000 + address) / 4 << 16; };
  StreamBuilder stream(sqtt::Generation::kGfx10);
  dispatchAt(stream, 0x8000 + kBareEntry);
  stream.at(10).waveStart({}).at(20).instruction(0, 5).raw(target(0x108), 64);
  stream.at(30).instruction(0, 6).instruction(0, 1).instruction(0, 117).raw(target(0x108), 64);
  stream.at(40).instruction(0, 10).at(50).instruction(0, 5).at(60).waveEnd({}).raw(target(0x104), 64);
  // s_call_b64, s_endpgm, v_mov_b32, s_setpc_b64.
  const auto timing = reportWith(stream, bareCode({0xBB000001, 0xBF810000, 0x7E060280, 0xBE802000})).instruction_timing;
  ASSERT_EQ(timing->kernels.size(), 1) << timing->absence;
  EXPECT_EQ(timing->kernels[0].hits(), 4);
  EXPECT_EQ(timesAt(timing->kernels[0], 0x108).gap, 20);
}

TEST_F(InstructionTiming, CodeComesFromProfilesFoldersAndArchivesAndIsKept) {
  const std::string stream = sumTrace().build();
  const std::int64_t hits = timingOf(sumTrace()).kernels.at(0).hits();
  const auto expect_timed = [&](const Capture& capture) { EXPECT_EQ(timingOf(capture).kernels.at(0).hits(), hits); };
  for (const Container container : {Container::kLegacy, Container::kRdfCompressed}) {
    expect_timed(loadContents(buildProfile(
        {.streams = {stream}, .code_object = sum_, .code_hash = 7, .load_address = kSumLoadAddress}, container)));
  }
  folder_.write("1_shader_engine_0_1.att", stream);
  folder_.write("gfx1030_code_object_id_2.out", sum_);
  expect_timed(loadCapture(folder_.path()).value());
  expect_timed(loadContents(asRscap(folder_.path())));
  expect_timed(loadContents(packed("zip", {{"run/a.att", stream}, {"run/a.hsaco", sum_}}), "run.zip"));

  // Code may join a capture that was stored without it.
  std::string joined;
  const auto append = [&](Bytes bytes) {
    joined += asText(bytes);
    return Status();
  };
  const auto bare = folder_.write("bare.rscap", asRscap(folder_ / "1_shader_engine_0_1.att"));
  ASSERT_TRUE(copyCapture(Paths(&bare, 1), {.code_objects = {folder_ / "gfx1030_code_object_id_2.out"}}, append));
  expect_timed(loadContents(joined));
}

TEST_F(InstructionTiming, RocmsLoadRecordsTellKernelsOfOneShapeApart) {
  StreamBuilder stream = sumTrace();
  const std::vector<std::uint32_t> words{0x434F5200, 0x204, 0x4000, 0x304, 0x7F00, 6, 4, 3 << 2};
  for (const std::uint32_t word : words) {
    stream.at(0).marker({word});
  }
  folder_.write("1_shader_engine_0_1.att", stream.build());
  folder_.write("gfx1030_code_object_id_2.out", sum_);
  std::string renamed = sum_;
  for (std::size_t at = 0; (at = renamed.find("sum", at)) != std::string::npos;) {
    renamed.replace(at, 3, "add");
  }
  folder_.write("gfx1030_code_object_id_3.out", renamed);
  EXPECT_EQ(timingOf(loadCapture(folder_.path()).value()).kernels.at(0).name, "add");
}

TEST_F(InstructionTiming, ADrawsWavesRunTheirPipelinesStage) {
  const Capture radv = loadCapture(sourcePath("tests/fixtures/radv/vkcube-mesa25.gfx1100.rgp.zst")).value();
  const auto& object = radv.trace->code.at(0).object;
  const isa::Program pixel(object, object->functions.at(1), sqtt::Generation::kGfx11);
  using enum code::Class;
  const std::map<code::Class, char> letters{{kScalarAlu, 'S'},    {kScalarMemory, 'M'}, {kVectorAlu, 'V'},
                                            {kVectorMemory, 'G'}, {kLds, 'L'},          {kWait, 'I'},
                                            {kControl, 'I'},      {kBranch, 'N'},       {kMessage, 'X'}};
  StreamBuilder stream(sqtt::Generation::kGfx11);
  stream.marker({12, 0xABC, 0}).draw(1).at(50).waveStart({}, 0);
  std::uint64_t now = 50;
  for (const isa::Line& line : pixel.lines()) {
    if (letters.contains(line.type())) {
      addToken(stream.at(now += 2), 0, letters.at(line.type()));
    }
  }
  stream.at(now + 2).waveEnd({});
  const ProfileSpec spec{.streams = {stream.build()},
                         .pipelines = {{0xABC, "Cube", object->hash}},
                         .code_object = std::string(asText(object->image)),
                         .code_hash = object->hash,
                         .load_address = 0x4600};
  const Report report = analyze(loadContents(buildProfile(spec, Container::kLegacy)));
  ASSERT_EQ(report.shaders.size(), 2);
  EXPECT_EQ(std::tuple(report.shaders[1].pipeline, report.shaders[1].uses, report.events_without_shaders),
            std::tuple("Cube", 1, 0));
  const isa::Timing& timing = *report.instruction_timing;
  ASSERT_EQ(timing.kernels.size(), 1) << timing.absence;
  EXPECT_EQ(timing.kernels[0].name, "Cube pixel");
  EXPECT_EQ(timing.kernels[0].hits(), (now - 50) / 2 + 1);
}

TEST_F(InstructionTiming, DiffGivesEachKernelsChange) {
  const Diff diff = compare(reportWith(sumTrace(), sum_), reportWith(sumTrace({.memory_cycles = 60}), sum_));
  auto rows = csvRecords(csvOf(diff.traced_kernels));
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["name"], "sum");
  EXPECT_EQ(rows[0]["cycles_change"], "-200");
}

}  // namespace
}  // namespace rollscope::test
