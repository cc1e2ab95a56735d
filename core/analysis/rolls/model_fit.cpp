#include "core/analysis/rolls/model_fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/units.h"

namespace rollscope {
namespace {

constexpr double kLargestFitError = 0.2;

// The stall model in a long run of equal draws.
struct SteadyRun {
  double banks;
  double pixels_per_cycle;
  double latency;
  double issue;
  double fill_cost;

  double work(const DrawTime& time) const { return fill_cost * time.side_pixels * time.side_pixels / pixels_per_cycle; }
  double cycles(const DrawTime& time) const {
    return std::max({issue, work(time), time.rolls ? (work(time) + latency) / banks : 0});
  }
  double error(const std::vector<DrawTime>& times) const {
    double sum = 0;
    for (const DrawTime& time : times) {
      const double miss = cycles(time) / time.measured_cycles - 1;
      sum += miss * miss;
    }
    return std::sqrt(sum / static_cast<double>(times.size()));
  }
};

SteadyRun steadyRunOn(const Gpu& gpu, double latency, double issue, double fill_cost) {
  return {static_cast<double>(usableBanks(gpu.family).size()), static_cast<double>(gpu.pixelsPerCycle()), latency,
          issue, fill_cost};
}

// The error is flat wherever a figure sets no time, so this tries ever finer grids and follows no slope.
SteadyRun searchGrids(SteadyRun best, const std::vector<DrawTime>& times) {
  constexpr int kReach = 4;
  constexpr int kGrids = 12;
  double least = best.error(times);
  for (int grid = 0; grid < kGrids; ++grid) {
    std::array<double, 2 * kReach + 1> factors{};
    for (int i = -kReach; i <= kReach; ++i) {
      factors[i + kReach] = std::exp2(std::ldexp(i, -grid));
    }
    const SteadyRun centre = best;
    for (const double latency : factors) {
      for (const double issue : factors) {
        for (const double fill : factors) {
          const SteadyRun run{centre.banks, centre.pixels_per_cycle, centre.latency * latency, centre.issue * issue,
                              centre.fill_cost * fill};
          if (const double error = run.error(times); error < least) {
            least = error;
            best = run;
          }
        }
      }
    }
  }
  return best;
}

}  // namespace

Calibration fitModel(const Gpu& gpu, std::vector<DrawTime> times) {
  // Each figure starts from the quickest draw that it bounds.
  constexpr double kOpen = std::numeric_limits<double>::max();
  const SteadyRun unit = steadyRunOn(gpu, 1, 1, 1);
  SteadyRun run = steadyRunOn(gpu, kOpen, kOpen, kOpen);
  for (const DrawTime& time : times) {
    run.latency = time.rolls ? std::min(run.latency, time.measured_cycles * run.banks) : run.latency;
    run.issue = std::min(run.issue, time.measured_cycles);
    run.fill_cost = std::min(run.fill_cost, time.measured_cycles / unit.work(time));
  }
  run = searchGrids(run, times);
  for (DrawTime& time : times) {
    time.modelled_cycles = run.cycles(time);
  }
  const double error = run.error(times);
  return {std::llround(run.latency), std::llround(run.issue), error, run.fill_cost, std::move(times)};
}

Status checkFit(const Gpu& gpu, const Calibration& fit) {
  if (fit.error > kLargestFitError) {
    return fail(
        fmt::format("the model misses the measured times by {}, and may miss by {}; other programs may be using "
                    "the GPU, or its clock may be changing",
                    formatShare(fit.error, 1), formatShare(kLargestFitError, 1)));
  }
  const SteadyRun run = steadyRunOn(gpu, static_cast<double>(fit.retire_latency_cycles),
                                    static_cast<double>(fit.issue_cycles), fit.fill_cost);
  // A figure is known only if it alone sets the times of two sizes, by a margin that noise does not explain.
  const auto sets_times = [&](double SteadyRun::*figure) {
    SteadyRun without = run;
    without.*figure = 0;
    return std::count_if(fit.times.begin(), fit.times.end(), [&](const DrawTime& time) {
             return without.cycles(time) < run.cycles(time) * (1 - std::max(kLargestFitError, 3 * fit.error));
           }) >= 2;
  };
  if (!sets_times(&SteadyRun::latency)) {
    return fail("rolling draws were not clearly slower than batched ones, so the times do not give the retire latency");
  }
  if (!sets_times(&SteadyRun::issue)) {
    return fail("even the smallest draws took time by their size, so the times do not give the issue cost");
  }
  return {};
}

}  // namespace rollscope
