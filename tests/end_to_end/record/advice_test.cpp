// Advice and shaders' figures, against what a real driver makes of a program and its mended twin.
#include "core/analysis/analyzer.h"
#include "tests/end_to_end/record/recording.h"
#include "tests/support/captures.h"

namespace rollscope::test {
namespace {

TEST_F(Recording, EachBadHabitGetsItsAdviceAndTheTwinNone) {
  const Arguments program{buildPath("test-bin/advised")};
  const nlohmann::json bad = recordAndReport(navi21_, program);
  std::vector<std::string> ids;
  for (const auto& finding : bad["findings"]) {
    ids.push_back(finding["id"]);
  }
  EXPECT_THAT(
      ids, testing::IsSupersetOf({"split-passes", "broad-barrier", "decompression", "slow-clear", "lost-compression",
                                  "late-depth-test", "tiny-draws", "shader-spills", "low-occupancy", "wasted-lanes"}));
  const nlohmann::json twin = recordAndReport(navi21_, program + Arguments{"well"});
  EXPECT_EQ(twin["findings"], nlohmann::json::array());
  for (const auto& rule : twin["rules"]) {
    if (std::find(ids.begin(), ids.end(), rule["id"]) != ids.end()) {
      EXPECT_EQ(rule["checked"], "yes") << rule;
    }
  }
}

class EachGpu : public Recording, public testing::WithParamInterface<Gpu> {};

INSTANTIATE_TEST_SUITE_P(Record, EachGpu, testing::ValuesIn(knownGpus().begin(), knownGpus().end()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_P(EachGpu, PacketsGiveTheRegistersAndOccupancyThatTheDriverStates) {
  const Gpu& gpu = GetParam();
  const CommandResult result = record({"--virtual", std::string(gpu.name)}, {buildPath("test-bin/advised")});
  if (result.status != 0 && result.err.find("newer Mesa") != std::string::npos) {
    GTEST_SKIP() << result.err;
  }
  ASSERT_EQ(result.status, 0) << result.err;
  const Report report = analyze(loadCapture(capture_).value());
  ASSERT_EQ(report.shaders.size(), 6U);
  for (const ShaderUse& shader : report.shaders) {
    SCOPED_TRACE(shader.pipeline);
    ASSERT_TRUE(shader.bound && shader.compiled);
    const BoundShader& bound = *shader.bound;
    const CompiledShader& told = *shader.compiled;
    EXPECT_EQ(told.vgprs, bound.vgprs);
    EXPECT_EQ(told.wave_size, bound.wave_size);
    EXPECT_EQ(told.scratch_bytes > 0U, bound.uses_scratch);
    if (gpu.family < Family::kGfx10) {
      EXPECT_EQ(told.sgprs, bound.sgprs);
    }
    if (shader.stage == ShaderStage::kCompute) {
      EXPECT_EQ(told.lds_bytes, bound.lds_bytes);
    }
    const std::uint64_t counted_as = gpu.family >= Family::kGfx10 ? bound.wave_size / 32 : 1;
    EXPECT_EQ(shader.waves_per_simd, std::min<std::uint64_t>(told.waves.value() / counted_as, gpu.wave_slots));
  }
}

}  // namespace
}  // namespace rollscope::test
