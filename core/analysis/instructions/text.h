// Instructions as people read them: LLVM's assembly, and the lines of source that they come from.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/instructions/program.h"

namespace rollscope::isa {

struct Disassembly {
  // For each place. Where LLVM gives nothing, its class and its words.
  std::vector<std::string> lines;
  std::string remark;  // a sentence on what to install, if that would help
};

// Starts a process and loads LLVM in it, which takes some 50 ms, so ask for all places at once.
Disassembly disassemble(std::span<const Place> places);

// What a branch to the address leads to in that text.
std::string labelOf(std::uint64_t address);
// "bf8c0000 00000000".
std::string wordsOf(Place place);
// For each line, whether a branch leads to it or stands before it.
std::vector<bool> blockStarts(const Program& program);

struct SourcePlace {
  std::string file;
  std::uint32_t line = 0;  // 0 if unknown

  std::string text() const;  // "sum.cl:12", or empty
  bool operator==(const SourcePlace&) const = default;
};
std::vector<SourcePlace> sourcesOf(std::span<const Place> places);

}  // namespace rollscope::isa
