#include <gmock/gmock.h>

#include "capture_format/rscap/chunk.h"
#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/executables.proto.h"
#include "core/analysis/compare/budget.h"
#include "core/analysis/compare/diff.h"
#include "core/analysis/shaders/occupancy.h"
#include "tests/core/analysis/frame/frame_packets.h"
#include "tests/support/table_rows.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct CountedDraw {
  std::uint64_t shader_cycles = 0;
  std::uint64_t fragments = 0;
  std::uint32_t vertices = 6;
  std::uint32_t vgprs = 16;
  std::uint64_t branches = 1;
  std::uint64_t latency = 0;
};

// A pass and a pipeline for each draw: "P0", "P1" and so on.
Capture countedFrame(const std::vector<CountedDraw>& draws) {
  FramePackets packets;
  rscap::Commands commands;
  rscap::Tables tables;
  std::vector<rscap::Extension> extensions;
  for (const CountedDraw& draw : draws) {
    const auto id = static_cast<std::uint32_t>(tables.strings.size() + 1);
    extensions.push_back(
        rscap::makeExtension(executables::Compiled{{{.stages = 0x01, .statistics = {{"Inverse Throughput", 70}}},
                                                    {.stages = 0x10,
                                                     .statistics = {{"Inverse Throughput", draw.shader_cycles},
                                                                    {"Instructions", 2 * draw.shader_cycles},
                                                                    {"Branches", draw.branches},
                                                                    {"Latency", draw.latency}},
                                                     .assembly = "BB0:\n s_endpgm\n"}}}));
    tables.strings.push_back("P" + std::to_string(id - 1));
    tables.pipelines.push_back({.name = id, .compiled = rscap::payloadChecksum(extensions.back().payload)});
    commands.kind.push_back(EventKind::kDraw);
    commands.flags.push_back(rscap::kCounted);
    commands.pipeline.push_back(id);
    commands.primitives.push_back(draw.vertices / 3);
    commands.fragments.push_back(draw.fragments);
    commands.first_word.push_back(packets.size());
    commands.end_word.push_back(packets.colour(id).fragmentShader(id, draw.vgprs).draw(draw.vertices).size());
  }
  rscap::Batch batch = batchOf(packets);
  batch.commands = commands;
  return loadBatches({batch}, tables, extensions);
}

TEST(Shaders, PacketsGiveRegistersAndOccupancyOfTheProgramsShaders) {
  FramePackets frame;
  frame.colour(1).fragmentShader(9, 8).driversDraw().fragmentShader(1, 24).draw().fragmentShader(2, 132, true).draw();
  frame.fragmentShader(1, 24).draw().computeShader(3, 256, 32768).dispatch();
  frame.set("CB_SHADER_MASK", 0).set("DB_SHADER_CONTROL", 0x10).draw();  // no fragment shader runs
  const TableSource source = sourceOf(frame.load());
  EXPECT_EQ(columnOf("shaders", "vgprs", source), "[24,132,16]");
  EXPECT_EQ(columnOf("shaders", "uses", source), "[2,1,1]");
  EXPECT_EQ(columnOf("shaders", "scratch", source), "[false,true,false]");
  EXPECT_EQ(columnOf("shaders", "waves_per_simd", source), "[16,3,4]");
  EXPECT_EQ(columnOf("shaders", "limit", source), R"(["slots","vgprs","lds"])");
  EXPECT_EQ(columnOf("shaders", "instructions", source), "[null,null,null]");
}

TEST(Shaders, OccupancyFollowsEachGpusRegisterFile) {
  const auto waves = [](const char* gpu, const BoundShader& shader) {
    return wavesPerSimd(**findGpu(gpu), shader).waves;
  };
  EXPECT_EQ(waves("polaris10", {.vgprs = 8}), 8U);
  EXPECT_EQ(waves("vega10", {.vgprs = 8, .sgprs = 104}), 7U);
  EXPECT_EQ(waves("navi10", {.vgprs = 36}), 14U);
  EXPECT_EQ(waves("navi21", {.vgprs = 36}), 12U);
  EXPECT_EQ(waves("navi31", {.wave_size = 32, .vgprs = 104}), 12U);
}

TEST(Shaders, TheVgprBudgetPassesOnlyOnWhatIsKnown) {
  const Report report = analyze(countedFrame({{.vgprs = 64}}));
  EXPECT_THAT(checkBudget({.max_vgprs = 63}, report).exceeded, ElementsAre(HasSubstr("'P0'")));
  EXPECT_THAT(checkBudget({.max_vgprs = 64}, report).exceeded, IsEmpty());
  EXPECT_THAT(checkBudget({.max_vgprs = 64}, report).undecided, IsEmpty());
  EXPECT_THAT(checkBudget({.max_vgprs = 64}, reportOn("DRAW_INDEX_2")).undecided, ElementsAre(HasSubstr("unknown")));
}

TEST(Shaders, ADiffShowsTheirChange) {
  const Diff diff = compare(analyze(countedFrame({{10}, {10}})), analyze(countedFrame({{10}, {25, 0, 6, 128}})));
  EXPECT_THAT(csvOf(shaderChangeTable(diff)), testing::EndsWith("\nP1,fragment,16,128,16,4,20,50\n"));
  EXPECT_EQ(diff.shaders.size(), 1U);
  EXPECT_NE(diff.outcome, Outcome::kSame);
}

TEST(Shaders, TheirCodeIsATable) {
  EXPECT_EQ(columnOf("isa", "text", sourceOf(countedFrame({{10}}))), R"(["BB0:"," s_endpgm"])");
}

TEST(Costs, OnlyShadingIsScaledInTheHeavyRun) {
  const auto work = [](std::uint64_t shader_cycles, rollscope::Run run) {
    const Capture capture = countedFrame({{shader_cycles, 128 * 128}});
    return StallModel(*capture.gpu, {}, run).workCycles(*capture.blocks[0], 0);
  };
  EXPECT_EQ(work(12, Run::kLight), 128 * 128 / 96);
  EXPECT_EQ(work(12, Run::kHeavy), 8 * ((70 + 256 * 12) / 120));
  EXPECT_EQ(work(370, Run::kLight), (70 + 256 * 370) / 120);
}

TEST(Costs, AShaderWithNoLoopIsAtWorstAsSlowAsALoneWave) {
  const auto heavy = [](std::uint64_t branches, std::uint64_t latency) {
    const Capture capture =
        countedFrame({{.shader_cycles = 1000, .fragments = 64 * 120, .branches = branches, .latency = latency}});
    return StallModel(*capture.gpu, {}, rollscope::Run::kHeavy).workCycles(*capture.blocks[0], 0);
  };
  EXPECT_EQ(heavy(0, 3000), 3000);
  EXPECT_EQ(heavy(0, 20'000), 8000);
  EXPECT_EQ(heavy(1, 3000), 8000);
}

TEST(Costs, PassesPipelinesAndDrawsAreRankedWithWhatBoundsThem) {
  const TableSource source = sourceOf(countedFrame({{4, 1'000'000}, {2000, 500'000}, {4, 0, 60'000}}));
  EXPECT_EQ(columnOf("passes", "rank", source), "[2,1,3]");
  EXPECT_EQ(columnOf("passes", "bound", source), R"(["pixels","shading","geometry"])");
  EXPECT_EQ(columnOf("pipeline-costs", "pipeline", source), R"(["P1","P0","P2"])");
  EXPECT_EQ(columnOf("draw-costs", "event", source), "[1,0,2]");
}

TEST(Costs, IdleTimeIsBlamedOnWhatCausedIt) {
  const auto bound = [](std::string_view between) {
    return columnOf("passes", "bound",
                    sourceOf(loadContents(repeated(std::string(between) + "\nDRAW_INDEX_2 cycles=10\n", 100))));
  };
  EXPECT_EQ(bound(""), R"(["draw calls"])");
  EXPECT_EQ(bound("SET_CONTEXT_REG"), R"(["rolls"])");
  EXPECT_EQ(bound("WAIT_REG_MEM"), R"(["barriers"])");
}

TEST(Costs, PacketsAloneGiveNoRanking) {
  const TableSource source =
      sourceOf(FramePackets().colour(1).draw().add(pm4::Opcode::kDrawIndirect, {0, 0, 0, 2}).load());
  EXPECT_EQ(columnOf("passes", "rank", source), "[null]");
  EXPECT_EQ(columnOf("passes", "unsized_draws", source), "[1]");
  EXPECT_THAT(makeTable("draw-costs", source).error().message, HasSubstr("the work of 2 of 2 draws is unknown"));
}

}  // namespace
}  // namespace rollscope::test
