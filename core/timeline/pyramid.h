// Summaries of every 8 entries, every 64 and so on, for lanes and counters.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

namespace rollscope::timeline {

// Summaries of a growing sequence: a node for every 8 leaves, for every 8 such nodes, and so on.
// Only full nodes exist, so appending costs O(1) on average and never revisits old data.
// A Node needs `void absorb(const Node& next)`. The owner keeps the leaves, in a smaller form.
template <typename Node>
class Pyramid {
 public:
  // Call after each append. `leaf(i)` gives leaf i as a Node.
  template <typename Leaf>
  void grow(std::size_t leaf_count, const Leaf& leaf) {
    std::size_t count = leaf_count;
    for (std::size_t level = 0; count % kFanOut == 0 && count > 0; ++level, count /= kFanOut) {
      const auto child = [&](std::size_t i) { return level == 0 ? leaf(i) : levels_[level - 1][i]; };
      Node node = child(count - kFanOut);
      for (std::size_t i = count - kFanOut + 1; i < count; ++i) {
        node.absorb(child(i));
      }
      if (level == levels_.size()) {
        levels_.emplace_back();
      }
      levels_[level].push_back(node);
    }
  }

  // Covers leaves [first, last) from left to right with the largest nodes that `fits` accepts, and
  // with single leaves elsewhere. Calls `visit(node, first_leaf, leaf_count)`.
  template <typename Leaf, typename Fits, typename Visit>
  void cover(std::size_t first, std::size_t last, const Leaf& leaf, const Fits& fits, const Visit& visit) const {
    while (first < last) {
      std::size_t height = std::min<std::size_t>(std::countr_zero(first) / kFanOutBits, levels_.size());
      while (height > 0 && !(leavesUnder(height) <= last - first && fits(nodeAt(height, first)))) {
        --height;
      }
      if (height == 0) {
        visit(leaf(first), first, std::size_t{1});
      } else {
        visit(nodeAt(height, first), first, leavesUnder(height));
      }
      first += leavesUnder(height);
    }
  }

 private:
  static constexpr std::size_t kFanOutBits = 3;
  static constexpr std::size_t kFanOut = 1 << kFanOutBits;

  static std::size_t leavesUnder(std::size_t height) { return std::size_t{1} << (height * kFanOutBits); }
  const Node& nodeAt(std::size_t height, std::size_t leaf) const {
    return levels_[height - 1][leaf >> (height * kFanOutBits)];
  }

  std::vector<std::vector<Node>> levels_;
};

}  // namespace rollscope::timeline
