// A cache of a few entries.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace rollscope::layer {

// The last few things of a kind, for a loop that keeps coming back to them.
template <typename T>
class Recent {
 public:
  // Null if none matches.
  template <typename Predicate>
  const T* find(Predicate matches) const {
    for (std::size_t index = std::min(added_, items_.size()); index-- > 0;) {
      if (matches(items_[index])) {
        return &items_[index];
      }
    }
    return nullptr;
  }

  // The oldest one's place, to be overwritten.
  T& add() { return items_[added_++ % items_.size()]; }

 private:
  std::array<T, 4> items_{};
  std::size_t added_ = 0;
};

}  // namespace rollscope::layer
