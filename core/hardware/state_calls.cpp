#include "core/hardware/state_calls.h"

#include <algorithm>
#include <map>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

// The same for the variants of one call, such as vkCmdSetScissorWithCountEXT and vkCmdSetScissor.
std::string_view plainCall(std::string_view call) {
  for (const std::string_view suffix : {"EXT", "KHR", "2", "WithCount", "Indexed"}) {
    call.remove_suffix(call.ends_with(suffix) ? suffix.size() : 0);
  }
  return call == "vkCmdBeginRenderPass" || call == "vkCmdNextSubpass" ? "vkCmdBeginRendering" : call;
}

StateMask statesSetBy(std::string_view plain) {
  static const auto by_call = [] {
    std::map<std::string_view, StateMask> states;
    for (StateId state = 0; state < apiStates().size(); ++state) {
      states[plainCall(apiStates()[state].call)] |= StateMask{1} << state;
    }
    return states;
  }();
  const auto found = by_call.find(plain);
  return plain.empty() || found == by_call.end() ? 0 : found->second;
}

}  // namespace

StateCalls::StateCalls(std::string_view calls) {
  while (!calls.empty()) {
    const std::string_view call = takeUntil(calls, '\n');
    const std::string_view plain = plainCall(call);
    if (plain == "vkCmdBindPipeline" || plain == "vkCmdBindShaders") {
      binding_ = call;
      continue;
    }
    const StateMask states = statesSetBy(plain);
    calls_.emplace_back(states, call);
    named_ |= states;
  }
}

std::string_view StateCalls::callFor(StateId state) const {
  const auto own =
      std::find_if(calls_.begin(), calls_.end(), [&](const auto& call) { return (call.first >> state & 1) != 0; });
  return own != calls_.end() ? own->second : binding_;
}

}  // namespace rollscope
