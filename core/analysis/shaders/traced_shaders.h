// The shaders of a thread trace, from the code objects that its .rgp files hold.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/instructions/candidates.h"
#include "core/model/report.h"

namespace rollscope {

class TracedShaders {
 public:
  void add(const Capture& capture, const Block& block);
  // For the whole capture it also lists those that nothing used, after the others.
  void finish(const Capture& capture, Report& report) const;

 private:
  struct Uses {
    std::uint64_t count = 0;
    EventIndex first_event = 0;
    std::uint32_t threads = 0;
  };

  std::map<isa::Launch, Uses> launches_;
};

// Each shader's assembly, as its driver or else LLVM prints it; empty where there is none. It may start a process.
std::vector<std::string> assemblyOf(std::span<const ShaderUse> shaders);

}  // namespace rollscope
