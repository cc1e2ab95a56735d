#include "core/analysis/compare/shift.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rollscope {
namespace {

// With fewer frames on a side, no rank test can tell chance from change.
constexpr std::size_t kFramesForRanks = 4;
// A change of this many thresholds is taken to be past any noise that so few frames could hide.
constexpr double kLargeChange = 4;
// Standard scores at which chance gives so large a difference one time in twenty, and one in a hundred.
constexpr double kLikelyScore = 1.96;
constexpr double kSureScore = 2.58;

Spread spreadOf(const std::vector<double>& sorted) {
  const auto first = sorted.begin() + static_cast<std::ptrdiff_t>(sorted.size() / 10);
  const auto end = sorted.end() - static_cast<std::ptrdiff_t>(sorted.size() / 10);
  return {sorted.size(), std::accumulate(first, end, 0.0) / static_cast<double>(end - first), *first, *(end - 1)};
}

// Mann and Whitney's U as a standard score, corrected for ties: positive if `after` tends to be larger.
double rankScore(const std::vector<double>& before, const std::vector<double>& after) {
  double wins = 0;
  for (const double value : after) {
    const auto [low, high] = std::equal_range(before.begin(), before.end(), value);
    wins += static_cast<double>(low - before.begin()) + static_cast<double>(high - low) / 2;
  }
  std::vector<double> all;
  std::merge(before.begin(), before.end(), after.begin(), after.end(), std::back_inserter(all));
  double ties = 0;
  for (auto run = all.begin(); run != all.end();) {
    const auto end = std::upper_bound(run, all.end(), *run);
    ties += std::pow(end - run, 3) - static_cast<double>(end - run);
    run = end;
  }
  const double pairs = static_cast<double>(before.size()) * static_cast<double>(after.size());
  const auto total = static_cast<double>(all.size());
  const double variance = pairs / 12 * (total + 1 - ties / (total * (total - 1)));
  return variance > 1e-9 ? (wins - pairs / 2) / std::sqrt(variance) : 0;
}

}  // namespace

std::string_view confidenceName(Confidence confidence) {
  constexpr std::string_view kNames[] = {"low", "medium", "high"};
  return kNames[static_cast<std::size_t>(confidence)];
}

Shift shiftBetween(std::vector<double> before, std::vector<double> after, Basis basis, double threshold) {
  std::sort(before.begin(), before.end());
  std::sort(after.begin(), after.end());
  Shift shift{spreadOf(before), spreadOf(after)};
  const double change = shift.after.typical - shift.before.typical;
  const int sign = change > 0 ? 1 : -1;
  const double least = threshold * shift.before.typical;
  const bool is_noisy = basis == Basis::kMeasured;
  const bool has_ranks = std::min(before.size(), after.size()) >= kFramesForRanks;
  const bool is_large = std::abs(change) > kLargeChange * least;
  const bool apart = sign > 0 ? shift.after.low > shift.before.high : shift.after.high < shift.before.low;
  if (std::abs(change) <= least) {
    const bool steady = std::max(shift.before.high - shift.before.low, shift.after.high - shift.after.low) <= least;
    shift.confidence = !has_ranks && is_noisy ? Confidence::kLow : steady ? Confidence::kHigh : Confidence::kMedium;
  } else if (const double score = sign * rankScore(before, after); has_ranks && score >= kLikelyScore) {
    shift.direction = sign;
    shift.confidence = score >= kSureScore && (is_large || !is_noisy) ? Confidence::kHigh : Confidence::kMedium;
  } else if (!has_ranks && apart && (is_large || !is_noisy)) {
    shift.direction = sign;
    shift.confidence = is_noisy ? Confidence::kLow : is_large ? Confidence::kHigh : Confidence::kMedium;
  }
  return shift;
}

}  // namespace rollscope
