#include "app/recorder/host/merge/alignment.h"

#include <algorithm>

namespace rollscope::recorder {
namespace {

using Keys = std::span<const std::uint64_t>;

// The furthest that a number of edits can lead, of which a given number skip a left key.
struct Reach {
  Match end{};
  std::size_t matched = 0;  // equal keys just before `end`
  bool skipped_left = false;
  bool possible = false;

  std::size_t progress() const { return possible ? end.left + end.right + 1 : 0; }
};

Reach slide(Keys left, Keys right, Match from, bool skipped_left) {
  if (from.left > left.size() || from.right > right.size()) {
    return {};
  }
  const auto ends = std::mismatch(left.begin() + from.left, left.end(), right.begin() + from.right, right.end());
  const auto matched = static_cast<std::size_t>(ends.first - left.begin()) - from.left;
  return {{from.left + matched, from.right + matched}, matched, skipped_left, true};
}

std::vector<Reach> oneMoreEdit(Keys left, Keys right, const std::vector<Reach>& before) {
  std::vector<Reach> after(before.size() + 1);
  for (std::size_t i = 0; i < after.size(); ++i) {
    const bool can_skip_left = i > 0 && before[i - 1].possible && before[i - 1].end.left < left.size();
    const bool can_skip_right = i < before.size() && before[i].possible && before[i].end.right < right.size();
    if (can_skip_left && (!can_skip_right || before[i - 1].end.left >= before[i].end.left)) {
      after[i] = slide(left, right, {before[i - 1].end.left + 1, before[i - 1].end.right}, true);
    } else if (can_skip_right) {
      after[i] = slide(left, right, {before[i].end.left, before[i].end.right + 1}, false);
    }
  }
  return after;
}

// Appends the matches on the way that gets furthest from `from`, and gives its end.
Match alignStretch(Keys left, Keys right, Match from, int max_edits, std::vector<Match>& matches) {
  std::vector<std::vector<Reach>> rounds{{slide(left, right, from, false)}};
  const auto furthest = [&] {
    return std::max_element(rounds.back().begin(), rounds.back().end(),
                            [](const Reach& a, const Reach& b) { return a.progress() < b.progress(); });
  };
  for (int edits = 0; edits < max_edits && furthest()->progress() <= left.size() + right.size(); ++edits) {
    rounds.push_back(oneMoreEdit(left, right, rounds.back()));
  }
  const std::size_t old_size = matches.size();
  std::size_t index = furthest() - rounds.back().begin();
  const Match end = furthest()->end;
  for (; !rounds.empty(); rounds.pop_back()) {
    const Reach& reach = rounds.back()[index];
    for (std::size_t back = 1; back <= reach.matched; ++back) {
      matches.push_back({reach.end.left - back, reach.end.right - back});
    }
    index -= reach.skipped_left ? 1 : 0;
  }
  std::reverse(matches.begin() + old_size, matches.end());
  return end;
}

}  // namespace

std::vector<Match> alignKeys(Keys left, Keys right, int max_edits) {
  std::vector<Match> matches;
  for (Match at{}; at.left < left.size() && at.right < right.size();) {
    at = alignStretch(left, right, at, max_edits, matches);
  }
  return matches;
}

}  // namespace rollscope::recorder
