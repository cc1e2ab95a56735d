// The waves of a thread trace, added up for each pipeline.
#pragma once

#include <map>
#include <string>

#include "core/model/capture.h"
#include "core/model/table.h"

namespace rollscope::trace {

class PipelineWaves {
 public:
  void add(const ThreadTrace& trace, const Block& block);
  // The longest first.
  Table table(const Capture& capture) const;

 private:
  struct Total {
    std::string name;
    std::uint64_t events = 0;
    std::uint64_t waves = 0;
    double cycles = 0;
    double wave_cycles = 0;
    double slot_cycles = 0;
  };

  std::map<PipelineId, Total> totals_;
  std::map<std::uint32_t, double> slots_;  // by frame
};

}  // namespace rollscope::trace
