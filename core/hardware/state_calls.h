// Which API states a program's calls before a draw can have set.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/hardware/api_state.h"

namespace rollscope {

class StateCalls {
 public:
  // `calls` has a name on each line, and must outlive this.
  explicit StateCalls(std::string_view calls);

  // The states that have a call of their own among them. Binding a pipeline may set any other.
  StateMask named() const { return named_; }
  // The call that set a state: its own, else the binding of a pipeline. Empty if the driver did it unasked.
  std::string_view callFor(StateId state) const;
  // Whether binding a pipeline is all that can have set one of `states`.
  bool leavesToPipeline(StateMask states) const { return !binding_.empty() && (states & ~named_) != 0; }

 private:
  std::vector<std::pair<StateMask, std::string_view>> calls_;
  StateMask named_ = 0;
  std::string_view binding_;
};

}  // namespace rollscope
