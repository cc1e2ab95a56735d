// The `record` command, from its options to a saved capture.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace rollscope::recorder {

// The options of `rollscope record`, as typed. Empty text is an option that was not given.
struct RecordOptions {
  std::vector<std::string> command;  // a program and its arguments, or a GFXReconstruct recording
  std::filesystem::path output;
  std::string virtual_gpu;
  std::string frames;
  std::string timing;         // "light" or "full"
  std::string opengl;         // "zink" or "radeonsi"
  std::uint32_t checks = 0;   // the bits of hazards.h
  std::uint32_t trigger = 0;  // how many frames a trigger saves; 0 to keep all
  bool measure_work = false;
  bool isa = false;
  bool progress = false;
  bool pictures = false;
  bool times_only = false;
};

// Runs the program and writes its capture. Says what happened on standard error, and gives the exit
// status: the program's, or 2 if the recording failed and the program did not.
int record(const RecordOptions& options);

}  // namespace rollscope::recorder
