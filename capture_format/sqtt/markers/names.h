// Vulkan's names for the numbers in markers; empty for a number without one. Direct3D drivers use
// other, unpublished numbers, to which these names must not be applied.
#pragma once

#include <cstdint>
#include <string_view>

namespace rollscope::markers {

inline constexpr std::uint32_t kWaitEventsEvent = 19;
inline constexpr std::uint32_t kPipelineBarrierEvent = 20;
inline constexpr std::uint32_t kInternalEvent = 26;  // RADV gives it to any event that the tables lack, multi-draws too

std::string_view eventName(std::uint32_t type);
std::string_view apiCallName(std::uint32_t call);
std::string_view barrierName(std::uint32_t reason);

// True for the calls that only set state: binds, push constants, dynamic state and render pass changes.
bool setsState(std::uint32_t call);

}  // namespace rollscope::markers
