// Instruction timing as the report and diff show it.
#pragma once

#include <memory>
#include <string>

#include "core/analysis/instructions/timing.h"
#include "core/model/fact.h"

namespace rollscope::isa {

// A warning or an absence, with a capital and a full stop.
std::string asSentence(const std::string& clause);

// "16 waves of 3,235 cycles on average, 54 VGPRs, 12 SGPRs, 64 bytes of LDS".
std::string describeKernel(const KernelTiming& kernel);

// The lines with the most time, of all kernels.
struct HottestLines {
  Table table;
  std::string remark;  // as in Disassembly
};
HottestLines hottestLines(const std::shared_ptr<const Timing>& timing, std::size_t count, bool with_text);

// For JSON only.
Fact timingFact(const std::shared_ptr<const Timing>& timing);

// A row for each kernel that either side has timed. Either may be null.
Table timingChanges(const Timing* before, const Timing* after);

}  // namespace rollscope::isa
