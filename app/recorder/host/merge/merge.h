// Makes one capture of the streams that the recorded processes wrote.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/recorder/protocol/protocol.h"
#include "capture_format/rscap/records.h"

namespace rollscope::recorder {

// What the launcher saw of a run's end, which the streams cannot tell.
struct Ending {
  bool frames_done = false;                              // a process finished the last requested frame
  bool crashed = false;                                  // a signal ended the program before the launcher sent any
  std::optional<std::int64_t> stopped_ns;                // when the launcher ended what still ran, by the steady clock
  std::set<std::uint32_t> ended_earlier;                 // the processes that were gone by then
  std::map<std::uint32_t, std::uint32_t> failed_checks;  // for a process, the frame of its first
  std::map<std::uint32_t, int> exit_statuses;            // of those that exited with a Direct3D device still at work
  std::string failure;                                   // why the recording could not go on
  std::string on_swiftshader;                            // the warning to give, unless the layer saw that device
};

// For the name of a stream's file, the frames that triggers chose: in rising order, and apart from each other.
using ChosenFrames = std::map<std::string, std::vector<FrameRange>>;

struct MergeOptions {
  rscap::Info info;  // what the launcher knows; the streams fill in the rest
  FrameRange frames;
  Ending ending;
  bool needs_packets = false;          // leave out work that the tap did not see
  std::optional<ChosenFrames> chosen;  // in place of `frames`
};

struct MergeSummary {
  std::uint32_t frames = 0;                 // in the capture
  bool used_vulkan = false;                 // the layer saw some of their work
  std::optional<std::uint32_t> last_frame;  // with any work, also outside the requested range
  bool complete = true;
  std::string translator;  // as in the capture's Info
};

// Makes one capture of the streams in a folder. Processes follow one another, each with frames of its own.
MergeSummary mergeStreams(const std::filesystem::path& folder, const MergeOptions& options, rscap::RecordSink& sink);

}  // namespace rollscope::recorder
