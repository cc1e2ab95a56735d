// Records a program's kernels, and reads the findings from its report.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"

namespace rollscope::test {

using Json = nlohmann::json;

struct RecordedRun {
  CommandResult program;
  Json report;

  std::vector<Json> findings(std::string_view id) const;
  // Zero if there is no such finding.
  int count(std::string_view id) const;
  std::vector<std::string> unchecked() const;
  // "yes", "partly" or "no".
  std::string coverage(std::string_view id) const;
};

// Records the program above the Khronos validation layer, and fails the test if that layer objects.
RecordedRun recordAndReport(const std::vector<std::string>& options, const std::vector<std::string>& program);

// Compiles a kernel of this folder, and gives the SPIR-V file in quotes for a step of kernel-runner.
std::string compiledKernel(const TempFolder& folder, const std::string& name,
                           const std::string& environment = "vulkan1.1");
// The same for a main() whose body starts at line 100. It has 64 invocations a workgroup, which know themselves as
// `id`, `lane` and `group`. It can use `src`, `dst`, `tile[64]`, and `picture`, `texels` and `far.at` of more_memory.h.
std::string kernelWithBody(const TempFolder& folder, const std::string& name, const std::string& body,
                           const std::string& declarations = "");
std::vector<std::string> kernelRunner(std::vector<std::string> steps);

}  // namespace rollscope::test
