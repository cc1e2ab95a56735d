// What `rollscope record` and the libraries that it loads into a program agree on. Settings go
// down in environment variables; streams and notices come back through one folder.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace rollscope::recorder {

// The folder for streams and notices. Without it the tap and the layer record nothing.
inline constexpr const char* kStreamFolderVariable = "ROLLSCOPE_STREAM_FOLDER";
// The name of the virtual Radeon, and the folder with the files through which libdrm finds it.
inline constexpr const char* kVirtualGpuVariable = "ROLLSCOPE_VIRTUAL_GPU";
inline constexpr const char* kVirtualTreeVariable = "ROLLSCOPE_VIRTUAL_TREE";
// "light" or "full". Unset: no timestamps, as on a virtual Radeon.
inline constexpr const char* kTimingVariable = "ROLLSCOPE_TIMING";
// "A-B". Unset: all frames.
inline constexpr const char* kFramesVariable = "ROLLSCOPE_FRAMES";
// The kernel checks, as the sum of their bits in hazards.h. Unset: none.
inline constexpr const char* kChecksVariable = "ROLLSCOPE_CHECKS";
// Switches, on when "1". Tags are written on AMD devices only.
inline constexpr const char* kTagsVariable = "ROLLSCOPE_TAGS";
inline constexpr const char* kCountWorkVariable = "ROLLSCOPE_COUNT_WORK";
inline constexpr const char* kIsaVariable = "ROLLSCOPE_ISA";
inline constexpr const char* kProgressVariable = "ROLLSCOPE_PROGRESS";
inline constexpr const char* kPicturesVariable = "ROLLSCOPE_PICTURES";
inline constexpr const char* kTriggerVariable = "ROLLSCOPE_TRIGGER";

// Files in the installation's library folder. The launcher writes the layer's manifest.
inline constexpr const char* kVirtualRadeonLibrary = "librollscope_virtual_radeon.so";
inline constexpr const char* kTapLibrary = "librollscope_tap.so";
inline constexpr const char* kLayerLibrary = "librollscope_layer.so";
inline constexpr const char* kLayerName = "VK_LAYER_ROLLSCOPE_recorder";

// The layer brackets a draw or dispatch with two top-of-pipe buffer markers that both hold its tag, a
// number above zero that is given out when the command is recorded. They go to these offsets of a
// page-aligned buffer, which tells them from each other and from the program's own markers.
// A transfer has both before it, and a barrier has none.
inline constexpr std::uint32_t kTagPageBytes = 4096;
inline constexpr std::uint32_t kTagBeginOffset = 0xB58;
inline constexpr std::uint32_t kTagEndOffset = 0xB5C;

// Frames count from 0 in each process, and each present or swap ends one. Both ends are included.
struct FrameRange {
  std::uint32_t first = 0;
  std::uint32_t last = std::numeric_limits<std::uint32_t>::max();

  bool contains(std::uint32_t frame) const { return first <= frame && frame <= last; }
};

// The packets of this many frames before a wanted one are kept too. They give the registers that it starts from.
inline constexpr std::uint32_t kLeadInFrames = 2;

// Accepts "A-B", "A-" and "A".
std::optional<FrameRange> parseFrameRange(std::string_view text);

FrameRange requestedFrames();
bool switchIsOn(const char* variable);

enum class StreamKind { kTap, kLayer };

// A stream's file is KIND-PID-SERIAL.rscap. The serial rises with each stream of that kind and
// process id, since a process can replace its program or load the layer again.
struct StreamName {
  StreamKind kind = StreamKind::kTap;
  std::uint32_t process_id = 0;
  std::uint32_t serial = 0;
};

// Under --trigger, a file of the stream's name and this suffix holds the frame that the program is in, as one word.
// The stream itself lags behind the program.
inline constexpr const char* kFrameCounterSuffix = ".frame";

std::string formatStreamName(const StreamName& name);
std::optional<StreamName> parseStreamName(std::string_view file_name);

// Creates this process's next stream file and gives its path. That is empty if no recording is under way,
// or after telling the launcher why the file could not be made.
std::string createStreamFile(StreamKind kind);
// Processes that start from now on are not recorded.
void refuseNewStreams(const std::string& folder);

// A program that is asked to end gets this long before each firmer request.
inline constexpr std::chrono::seconds kTimeToEnd(3);

// A notice is one line in a pipe, which works when the disk is full: its kind's letter, then text.
inline constexpr const char* kNoticePipeName = "notices";

enum class Notice : char {
  kFramesDone = 'D',   // the last requested frame is on disk, so the program can be ended
  kCheckFailed = 'C',  // "PROCESS FRAME" of a process's first failed check, which reaches the disk only later
  kProgress = 'P',     // "PROCESS FRAMES": how many of the requested frames a process has finished
  kTrigger = 'T',      // "PROCESS FRAME": the program asks for the frames before this one to be saved
  kExiting = 'X',      // "PROCESS STATUS" of a program that begins to exit with a Direct3D device still at work
  kWarning = 'W',      // shown to the user once
  kFailure = 'F',      // the recording cannot go on
};

void notifyLauncher(Notice kind, std::string_view text = {});
// True if the launcher ended without removing its folder, so that nobody will read the streams.
bool launcherWasKilled();

// The kernel interface has no frames, so the layer calls this after each present, before any
// kFramesDone. It does nothing in a process without the tap.
void tellTapThatFrameEnded();
inline constexpr const char* kTapFrameEndSymbol = "rollscopeTapEndFrame";

}  // namespace rollscope::recorder
