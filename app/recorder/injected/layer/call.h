// The Vulkan functions that the layer hooks, by number. Captures hold their names, never these numbers.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rollscope::layer {

enum class Call : std::uint16_t {};

inline constexpr std::size_t kMostCalls = 512;
using CallSet = std::bitset<kMostCalls>;

std::string_view callName(Call call);

}  // namespace rollscope::layer
