// Adds up the time of draws and dispatches by label and by pipeline.
#pragma once

#include <vector>

#include "core/model/report.h"

namespace rollscope {

class GroupTimer {
 public:
  // Takes the events whose times are modelled, or else those whose times are not.
  void add(const Block& block, const Schedule* schedule, Basis basis);
  GroupTimes result(const Names& names) const;

 private:
  std::vector<GroupTime> labels_;  // by id
  std::vector<GroupTime> pipelines_;
};

}  // namespace rollscope
