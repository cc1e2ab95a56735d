// Makes one capture of the streams that the recorded processes wrote.
#pragma once

#include <filesystem>
#include <optional>

#include "app/recorder/protocol/protocol.h"
#include "capture_format/rscap/records.h"

namespace rollscope::recorder {

enum class Ending {
  kByItself,
  kAfterLastFrame,  // the launcher ended the program once the requested frames were on disk
  kInterrupted,     // the user ended it, so its last frame may be cut short
};

struct MergeOptions {
  rscap::Info info;  // what the launcher knows; the streams fill in the rest
  FrameRange frames;
  Ending ending = Ending::kByItself;
  bool needs_packets = false;  // leave out work that the tap did not see
};

struct MergeSummary {
  std::uint32_t frames = 0;                 // in the capture
  std::optional<std::uint32_t> last_frame;  // with any work, also outside the requested range
  bool complete = true;
};

// Makes one capture of the streams in a folder. Processes follow one another, each with frames of its own.
MergeSummary mergeStreams(const std::filesystem::path& folder, const MergeOptions& options, rscap::RecordSink& sink);

}  // namespace rollscope::recorder
