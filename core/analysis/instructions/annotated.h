// A timed kernel's code in rows, with labels between its blocks, and the figures that stand beside each row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/instructions/timing.h"
#include "core/base/isa_listing.h"

namespace rollscope::isa {

struct AnnotatedCode {
  Listing listing;
  std::vector<std::uint32_t> line_of_row;  // a label's is that of the instruction below it
  std::vector<std::size_t> row_of_line;
  // For each row at which it changes: the file and line, and the text there if the file is at hand. Empty without -g.
  std::vector<std::string> source;
  std::string remark;  // as in Disassembly
};

// It starts a process, and reads the source files.
AnnotatedCode annotate(const Program& program);

enum class Per : std::uint8_t { kAll, kWave, kHit };

// A label has its block's hits and share.
struct RowFigures {
  bool traced = true;  // else it leaves no token, and its hits are unknown
  double hits = 0;
  double latency = 0;
  double stall = 0;
  double idle = 0;
  double share = 0;
  std::optional<double> taken;  // the share of a conditional branch's hits
};

struct ShownFigures {
  std::vector<RowFigures> rows;
  double longest = 0;                // the most idle and latency together
  std::vector<std::size_t> hottest;  // rows, the hottest first
};

// For all the kernel's waves, or for one.
ShownFigures figuresOf(const AnnotatedCode& code, const KernelTiming& kernel, std::optional<std::size_t> wave, Per per);

}  // namespace rollscope::isa
