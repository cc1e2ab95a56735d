#include <fmt/format.h>
#include <gmock/gmock.h>

#include "capture_format/rscap/table_builder.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Report sampleReport(const std::string& name) {
  return analyze(loadCapture(sourcePath("resources/samples") / name).value());
}

TEST(Findings, TheStarvedExampleWarnsWithTheTimeAtStake) {
  const Report report = sampleReport("example-starved.gfx9.txt");
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].rule->id, "context-starvation");
  EXPECT_THAT(report.findings[0].message, HasSubstr("122 µs"));
  EXPECT_THAT(report.findings[0].remedy, HasSubstr("cull mode"));
}

TEST(Findings, TheOtherExamplesSayWhyTheyAreFine) {
  const Report harmless = sampleReport("example-harmless.gfx9.txt");
  const Report batched = sampleReport("example-batched.gfx9.txt");
  EXPECT_TRUE(harmless.findings.empty() && batched.findings.empty());
  EXPECT_THAT(harmless.starvation->headline, HasSubstr("the GPU stays busy"));
  EXPECT_THAT(batched.starvation->headline, HasSubstr("never stall"));
}

TEST(Findings, SuperTuxKartsRollsAreRedundantBecauseOfDepthBias) {
  const Report report = sampleReport("supertuxkart-zink.gfx11.pm4.zst");
  EXPECT_THAT(report.find("redundant-rolls")->message, AllOf(HasSubstr("190 of 220"), HasSubstr("depth bias")));
  EXPECT_EQ(apiStates()[report.causes.at(0).state].name, "depthBias");
}

TEST(Findings, AFrameOfUnknownDrawSizesIsOnlyAtRisk) {
  const Report report = sampleReport("openarena-heavy-zink.gfx10.3.pm4.zst");
  EXPECT_EQ(report.starvation->verdict, Verdict::kAtRisk);
  EXPECT_THAT(report.find("starvation-risk")->message, HasSubstr("pixels"));
  EXPECT_THAT(report.find("starvation-risk")->remedy, HasSubstr("--measure-work"));
}

TEST(Causes, CountFieldsAndNotRegisters) {
  std::string listing;
  for (const char* values : {"0x16 DB_EQAA=0", "0x36", "0x36", "0x12 DB_EQAA=1"}) {
    listing += fmt::format("SET_CONTEXT_REG DB_DEPTH_CONTROL={}\nDRAW_INDEX_2\n", values);
  }
  std::map<std::string_view, std::vector<std::uint64_t>> counts;
  for (const Cause& cause : reportOn(listing).causes) {
    counts[apiStates()[cause.state].name] = {cause.rolls, cause.redundant, cause.wholly_redundant, cause.sole_cause};
  }
  EXPECT_THAT(counts["depthCompareOp"], testing::ElementsAre(3, 1, 1, 1));
  EXPECT_THAT(counts["depthWriteEnable"], testing::ElementsAre(3, 2, 1, 0));
  EXPECT_THAT(counts["depthTestEnable"], testing::ElementsAre(3, 3, 1, 0));
}

// A draw for each entry: its packets, the calls before it, and its pipeline.
Report reportOnCalls(const std::vector<std::tuple<std::string, const char*, const char*>>& cycle,
                     rscap::Api api = rscap::Api::kVulkan) {
  return reportOn(nativeFile([&](rscap::RecordSink& sink) {
    rscap::TableBuilder tables;
    rscap::Batch batch;
    std::map<std::string_view, PipelineId> pipelines;
    std::string listing;
    std::uint32_t word = 0;
    for (std::size_t draw = 0; draw < 1000; ++draw) {
      const auto& [writes, calls, name] = cycle[draw % cycle.size()];
      const std::string packets = "SET_CONTEXT_REG " + writes + "; DRAW_INDEX_AUTO vertices=3\n";
      PipelineId& pipeline = pipelines[name];
      pipeline = pipeline != 0 ? pipeline : tables.pipeline({.name = tables.string(name)});
      listing += packets;
      batch.commands.kind.push_back(EventKind::kDraw);
      batch.commands.calls.push_back(tables.string(calls));
      batch.commands.pipeline.push_back(pipeline);
      batch.commands.first_word.push_back(word);
      batch.commands.end_word.push_back(word += packetsOf(packets).size());
    }
    batch.packets = packetsOf(listing);
    sink.add(rscap::Info{.gpu = "navi21", .api = api});
    sink.add(tables.takeNew());
    sink.add(batch);
  }));
}

TEST(Causes, BlameOnlyTheStateThatTheProgramSet) {
  const Report stencil = reportOnCalls({{"DB_STENCILREFMASK=0xFFFF07", "vkCmdSetStencilReference", "Stone"}});
  ASSERT_EQ(stencil.causes.size(), 1U);
  EXPECT_EQ(apiStates()[stencil.causes[0].state].name, "stencilReference");
  EXPECT_EQ(stencil.causes[0].call, "vkCmdSetStencilReference");
  const char* const calls =
      "vkCmdBindPipeline\nvkCmdSetDepthTestEnableEXT\nvkCmdSetDepthWriteEnable\nvkCmdSetDepthBiasEnable";
  const Report depth =
      reportOnCalls({{"DB_DEPTH_CONTROL=0x16", calls, "Stone"}, {"DB_DEPTH_CONTROL=0x16", calls, "Brick"}});
  ASSERT_EQ(depth.habits.size(), 1U);
  EXPECT_EQ(depth.habits[0].words, "depth test and depth write are set again, unchanged");
  EXPECT_THAT(depth.find("redundant-rolls")->message,
              HasSubstr("called vkCmdSetDepthTestEnableEXT, vkCmdSetDepthWriteEnable before"));
}

TEST(Causes, StatesThatTwoPipelinesDifferInAreOne) {
  const Report report =
      reportOnCalls({{"SPI_PS_IN_CONTROL=1 SPI_VS_OUT_CONFIG=2 CB_TARGET_MASK=1", "vkCmdBindPipeline", "Stone"},
                     {"SPI_PS_IN_CONTROL=2 SPI_VS_OUT_CONFIG=4 CB_TARGET_MASK=1", "vkCmdBindPipeline", "Moss"}});
  ASSERT_EQ(report.habits.size(), 1U);
  EXPECT_EQ(report.habits[0].words,
            "pipelines Stone and Moss alternate; they differ in vertex shader outputs and fragment shader inputs");
  EXPECT_EQ(report.habits[0].rolls, 999U);
  EXPECT_THAT(report.findings.at(0).remedy, HasSubstr("Stone and Moss alternate"));
  ASSERT_EQ(report.causes.size(), 2U);
  EXPECT_EQ(report.causes[1].call, "vkCmdBindPipeline");
  EXPECT_EQ(reportOn("DRAW_INDEX_2; SET_CONTEXT_REG DB_EQAA=1; DRAW_INDEX_2").causes.at(0).call, std::nullopt);
}

TEST(Causes, AreGivenInTheProgramsOwnApi) {
  using rscap::Api;
  for (const auto& [api, call] : std::map<Api, const char*>{{Api::kVulkan, "vkCmdBindPipeline"},
                                                            {Api::kDirect3d9, "SetRenderState(D3DRS_DESTBLEND)"},
                                                            {Api::kDirect3d11, "OMSetBlendState"},
                                                            {Api::kDirect3d12, "SetPipelineState"},
                                                            {Api::kOpenGl, "glBlendFunc"},
                                                            {Api::kWebGpu, "setPipeline"}}) {
    const Report report = reportOnCalls({{"CB_BLEND0_CONTROL=0x40000104", "vkCmdBindPipeline", "Stone"},
                                         {"CB_BLEND0_CONTROL=0x40000504", "vkCmdBindPipeline", "Moss"}},
                                        api);
    EXPECT_EQ(apiStates()[report.causes.at(0).state].name, "blendEquation");
    EXPECT_EQ(report.causes.at(0).call, "vkCmdBindPipeline");
    EXPECT_EQ(report.causes.at(0).api_call, call);
    EXPECT_THAT(report.findings.at(0).remedy, HasSubstr(api == Api::kVulkan ? "pipelines Stone and Moss" : call));
  }
}

TEST(Causes, AreRankedByCyclesLostAndNotByCount) {
  const auto alternating = [](const char* reg, int cycles) {
    return fmt::format(
        "SET_CONTEXT_REG {0}=1; DRAW_INDEX_2 cycles={1}; SET_CONTEXT_REG {0}=2; DRAW_INDEX_2 cycles={1}\n", reg,
        cycles);
  };
  const Report report = reportOn(repeated(alternating("PA_SU_LINE_CNTL", 9000), 200) + "WAIT_REG_MEM\n" +
                                 repeated(alternating("CB_TARGET_MASK", 10), 20));
  ASSERT_EQ(report.causes.size(), 2U);
  EXPECT_EQ(apiStates()[report.causes[0].state].name, "colorWriteMask");
  EXPECT_NEAR(report.causes[0].lost_cycles, static_cast<double>(report.starvation->light.lost_cycles), 0.5);
  EXPECT_EQ(report.causes[1].lost_cycles, 0);
}

}  // namespace
}  // namespace rollscope::test
