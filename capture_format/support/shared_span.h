// Bytes and words that are passed around without being copied.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace rollscope {

// A read-only view that keeps its storage alive, be that a vector or a mapped file.
template <typename T>
class SharedSpan : public std::span<const T> {
 public:
  SharedSpan() = default;
  SharedSpan(std::shared_ptr<const void> owner, std::span<const T> view)
      : std::span<const T>(view), owner_(std::move(owner)) {}
  explicit SharedSpan(std::vector<T> values) : SharedSpan(std::make_shared<const std::vector<T>>(std::move(values))) {}

  SharedSpan slice(std::size_t offset, std::size_t count) const { return {owner_, this->subspan(offset, count)}; }
  const std::shared_ptr<const void>& owner() const { return owner_; }

 private:
  explicit SharedSpan(const std::shared_ptr<const std::vector<T>>& values) : SharedSpan(values, *values) {}

  std::shared_ptr<const void> owner_;
};

using SharedBytes = SharedSpan<std::uint8_t>;
using SharedWords = SharedSpan<std::uint32_t>;

}  // namespace rollscope
