// Watches a recorded program until it has ended, and ends it when that is asked for.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

#include "app/recorder/host/launcher/processes.h"
#include "app/recorder/host/merge/merge.h"

namespace rollscope::recorder {

class Trigger;

// Holds back the signals that would end the launcher, for the rest of its life, so that it can end
// the program first and still save the capture. Gives a descriptor from which they can be read.
Descriptor interceptSignals();

struct RunOutcome {
  int status = 0;          // the program's, and 128 + N after signal N; 0 if the launcher chose to end it
  int interrupt = 0;       // the signal with which the user ended the run
  bool discarded = false;  // the user wants no capture of it
  std::chrono::nanoseconds duration{};
  std::chrono::microseconds processor_time{};  // of the processes that ended
  Ending ending;
  std::size_t left_running = 0;  // processes that drew nothing, and were not waited for any longer
  std::string on_32_bit;         // the Lookout's
};

struct RunRequest {
  std::vector<std::string> command;
  Environment environment;
  std::filesystem::path stream_folder;  // is created
  int signals = -1;                     // from interceptSignals()
  pid_t display_server = -1;            // a child that is no part of the program
  bool tells_progress = false;
  Trigger* trigger = nullptr;
};

// Runs a program until it and the recorded processes that it started have ended.
Result<RunOutcome> runRecorded(RunRequest request);

std::uintmax_t folderBytes(const std::filesystem::path& folder);

// A line for the user, on standard error, with no control characters.
void tellUser(std::string_view sentence);

}  // namespace rollscope::recorder
