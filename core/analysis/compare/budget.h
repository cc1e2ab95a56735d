// What a capture may not exceed, and the gates that hold it to that.
#pragma once

#include <string>
#include <vector>

#include "core/model/report.h"

namespace rollscope {

struct Budget {
  Count max_rolls;  // in any one frame
  Count max_redundant_rolls;
  std::vector<const Rule*> fail_on;
  bool allow_unchecked = false;  // what was checked in part may pass
  Count max_vgprs;               // of any one shader
};

struct BudgetResult {
  std::vector<std::string> exceeded;   // a sentence each
  std::vector<std::string> undecided;  // why a budget that was not exceeded cannot pass either
};

BudgetResult checkBudget(const Budget& budget, const Report& report);

}  // namespace rollscope
