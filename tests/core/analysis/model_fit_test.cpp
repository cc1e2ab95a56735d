#include "core/analysis/rolls/model_fit.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "tests/support/captures.h"

namespace rollscope::test {
namespace {

// What the stall model itself gives for the scene's draws, taken as `calibrate` takes it.
std::vector<DrawTime> simulatedTimes(const Gpu& gpu, const ModelSettings& truth, double fill_cost) {
  constexpr int kDraws = 400;
  std::vector<DrawTime> times;
  for (const std::uint32_t side : {2, 4, 8, 32, 128, 256}) {
    for (const bool rolls : {false, true}) {
      const auto total = [&](int draws) {
        const std::string draw =
            fmt::format("{}DRAW_INDEX_2 cycles={:.0f}\n", rolls ? "SET_CONTEXT_REG DB_EQAA=1; " : "",
                        fill_cost * side * side / gpu.pixelsPerCycle() + 0.5);
        const Capture capture = loadContents(repeated(draw, draws), "scene.txt", {.gpu = &gpu});
        return static_cast<double>(analyze(capture, truth).starvation->light.total_cycles);
      };
      times.push_back({side, rolls, (total(kDraws) - total(1)) / (kDraws - 1)});
    }
  }
  return times;
}

ModelSettings truthOf(std::int64_t latency, std::int64_t issue) {
  return {.retire_latency_cycles = latency, .issue_cycles = issue, .takes_calibration = false};
}

TEST(ModelFit, FindsTheLatencyAndIssueCostThroughNoise) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> noise(0.95, 1.05);
  for (const auto& [name, latency, issue, fill_cost] :
       {std::tuple("navi21", 3000, 58, 1.4), {"vangogh", 1200, 90, 2.5}, {"navi31", 6000, 25, 0.8}}) {
    const Gpu& gpu = *findGpu(name).value();
    const std::vector<DrawTime> exact = simulatedTimes(gpu, truthOf(latency, issue), fill_cost);
    EXPECT_LT(fitModel(gpu, exact).error, 0.02) << name;
    for (int trial = 0; trial < 5; ++trial) {
      std::vector<DrawTime> times = exact;
      for (DrawTime& time : times) {
        time.measured_cycles *= noise(random);
      }
      const Calibration fit = fitModel(gpu, times);
      EXPECT_TRUE(checkFit(gpu, fit)) << name;
      EXPECT_NEAR(fit.retire_latency_cycles, latency, latency * 0.06) << name;
      EXPECT_NEAR(fit.issue_cycles, issue, issue * 0.06) << name;
    }
  }
}

TEST(ModelFit, RefusesTimesThatDoNotTell) {
  const Gpu& gpu = *findGpu("navi21").value();
  const auto refusal = [&](const std::vector<DrawTime>& times) {
    const Status status = checkFit(gpu, fitModel(gpu, times));
    return status ? "" : status.error().message;
  };
  std::vector<DrawTime> times = simulatedTimes(gpu, truthOf(200, 60), 1);
  EXPECT_THAT(refusal(times), testing::HasSubstr("do not give the retire latency"));
  for (std::size_t i = 0; i < times.size(); i += 3) {
    times[i].measured_cycles *= 4;
  }
  EXPECT_THAT(refusal(times), testing::HasSubstr("misses the measured times"));
}

}  // namespace
}  // namespace rollscope::test
