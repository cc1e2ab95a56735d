// The graphics API state that context registers hold.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace rollscope {

// An index into apiStates(), and a set of them.
using StateId = std::uint8_t;
using StateMask = std::uint64_t;

// A piece of graphics API state that lives in context registers, under its Vulkan name.
struct ApiState {
  std::string_view group;
  std::string_view name;   // "depthBias"
  std::string_view words;  // "depth bias"
  std::string_view call;   // what usually sets it; empty if only the driver does
};

// In the order of their groups. There are at most 64.
std::span<const ApiState> apiStates();

// The state of a name from the table.
StateMask stateMask(std::string_view name);

// Tells which state each field of one register holds; "other" where no rule covers it.
class RegisterStates {
 public:
  explicit RegisterStates(std::string_view register_name);
  StateId ofField(std::string_view field_name) const;

 private:
  struct Pattern {
    std::string_view reg;
    std::string_view field;
    StateId state;
  };
  std::vector<Pattern> patterns_;
};

template <typename Visit>
void forEachState(StateMask states, Visit&& visit) {
  for (; states != 0; states &= states - 1) {
    visit(static_cast<StateId>(std::countr_zero(states)));
  }
}

}  // namespace rollscope
