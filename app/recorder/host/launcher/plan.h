// Checks the options of `record`, and works out what they ask for.
#pragma once

#include "app/recorder/host/launcher/record.h"
#include "app/recorder/protocol/protocol.h"
#include "app/recorder/protocol/virtual_gpus.h"
#include "capture_format/support/result.h"

namespace rollscope::recorder {

// What the options ask for, once they are known to make sense together.
struct RecordPlan {
  RecordOptions options;
  std::vector<std::string> command;
  std::string title;                // the command for display, without the program's folder
  const VirtualGpu* gpu = nullptr;  // null for the machine's own devices
  FrameRange frames;
  bool replays = false;                       // a GFXReconstruct recording
  std::vector<std::filesystem::path> inputs;  // the program, and the files that its arguments name
};

Result<RecordPlan> planRecording(const RecordOptions& options);

}  // namespace rollscope::recorder
