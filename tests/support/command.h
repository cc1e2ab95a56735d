// Runs a program and collects its output.
#pragma once

#include <string>
#include <vector>

namespace rollscope::test {

struct CommandResult {
  int status = 0;  // 128 + N after signal N
  std::string out;
  std::string err;
};

// Runs a program, found on PATH, with no input. Start with "env" to change its environment.
CommandResult runCommand(const std::vector<std::string>& arguments);

// Runs the `rollscope` of this build.
CommandResult runRollscope(std::vector<std::string> arguments);

}  // namespace rollscope::test
