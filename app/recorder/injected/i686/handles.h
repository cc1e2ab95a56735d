// Gives each kind of Vulkan handle a type of its own, as it has in a 64-bit program, so that overloads tell them apart.
// It comes before every other header. A handle is laid out and passed just as the plain uint64_t that it replaces.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace rollscope::layer {

template <typename Kind>
struct WideHandle {
  WideHandle() = default;
  constexpr WideHandle(std::nullptr_t /*null*/) : bits(0) {}
  constexpr explicit operator bool() const { return bits != 0; }
  auto operator<=>(const WideHandle&) const = default;

  std::uint64_t bits;
};

}  // namespace rollscope::layer

template <typename Kind>
struct std::hash<rollscope::layer::WideHandle<Kind>> {
  std::size_t operator()(rollscope::layer::WideHandle<Kind> handle) const { return handle.bits ^ handle.bits >> 32; }
};

#define VK_DEFINE_NON_DISPATCHABLE_HANDLE(object) using object = rollscope::layer::WideHandle<struct object##_T>;
#define VK_NULL_HANDLE nullptr
