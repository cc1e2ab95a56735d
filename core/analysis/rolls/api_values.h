// What context registers say in the API's terms. A capture names a draw's calls and holds none of their arguments, so
// these are the values that the driver programmed, which may be narrower than those that it was given.
#pragma once

#include <string>
#include <vector>

#include "core/analysis/rolls/draw_state.h"

namespace rollscope {

struct ApiValue {
  StateId state = 0;
  std::string now;     // "BACK", "0, 0, 1280 x 720"; empty where the registers have no plain reading
  std::string before;  // at the previous draw, likewise
  bool changed = false;
};

// `registers` are those of stateInForce(). Gives each state that has a plain reading or that changed, in their order.
std::vector<ApiValue> apiValues(const std::vector<RegisterDetail>& registers, Family family);

}  // namespace rollscope
