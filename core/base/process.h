// The running program: its folders, its terminal and display, and the programs that it becomes.
#pragma once

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "capture_format/support/result.h"

namespace rollscope::platform {

// Places in the installation or build folder that the running program belongs to.
std::filesystem::path programFolder();  // bin
std::filesystem::path libraryFolder();  // lib/rollscope
std::filesystem::path dataFolder();     // share/rollscope
std::filesystem::path manualFolder();   // share/doc/rollscope/docs

// Call first in main(). Else a file that is opened later takes the number of a closed standard stream, and gets what
// is printed. Reading a closed input and writing a closed output still fail; messages go nowhere.
void reserveStandardStreams();

bool hasDisplay();
bool isTerminal(std::FILE* stream);

// Runs `program` with `input` as its standard input, and gives what it printed, however it ended.
Result<std::string> runFilter(const std::filesystem::path& program, std::string_view input);
// On this, `rollscope record` ends its program and writes nothing.
inline constexpr int kDiscardSignal = SIGUSR2;
// On this, `rollscope record --trigger` saves its last frames.
inline constexpr int kTriggerSignal = SIGUSR1;
void sendSignal(std::int64_t process, int signal);

// Becomes `program`; returns only if that fails.
Error replaceProcess(const std::filesystem::path& program, std::vector<std::string> arguments);

}  // namespace rollscope::platform
