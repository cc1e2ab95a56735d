#include "app/recorder/protocol/protocol.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <cstring>

namespace rollscope::recorder {
namespace {

constexpr std::string_view kStreamSuffix = ".rscap";
constexpr const char* kClosedMark = "/closed";

// Empty if no recording is under way. Read once, since a program may change its environment while our threads run,
// and never freed, since they run while it exits.
const std::string& streamFolder() {
  static const auto* const folder = [] {
    const char* variable = std::getenv(kStreamFolderVariable);
    return new std::string(variable != nullptr ? variable : "");
  }();
  return *folder;
}

int openNoticePipe(int access) {
  return open((streamFolder() + "/" + kNoticePipeName).c_str(), access | O_NONBLOCK | O_CLOEXEC);
}

// Leaves errno set if it gives false.
bool createEmptyFile(const std::string& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  return descriptor >= 0 && close(descriptor) == 0;
}

std::string_view streamPrefix(StreamKind kind) { return kind == StreamKind::kTap ? "tap-" : "layer-"; }

bool takeText(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

bool takeNumber(std::string_view& text, std::uint32_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

}  // namespace

std::optional<FrameRange> parseFrameRange(std::string_view text) {
  FrameRange range;
  if (!takeNumber(text, range.first)) {
    return std::nullopt;
  }
  if (text.empty()) {
    range.last = range.first;
  } else if (!takeText(text, "-") || (!text.empty() && !takeNumber(text, range.last))) {
    return std::nullopt;
  }
  return text.empty() && range.first <= range.last ? std::optional(range) : std::nullopt;
}

FrameRange requestedFrames() {
  const char* text = std::getenv(kFramesVariable);
  return parseFrameRange(text != nullptr ? text : "").value_or(FrameRange{});
}

bool switchIsOn(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

std::string formatStreamName(const StreamName& name) {
  return std::string(streamPrefix(name.kind)) + std::to_string(name.process_id) + "-" + std::to_string(name.serial) +
         std::string(kStreamSuffix);
}

std::optional<StreamName> parseStreamName(std::string_view file_name) {
  for (const StreamKind kind : {StreamKind::kTap, StreamKind::kLayer}) {
    StreamName name{.kind = kind};
    std::string_view rest = file_name;
    if (takeText(rest, streamPrefix(kind)) && takeNumber(rest, name.process_id) && takeText(rest, "-") &&
        takeNumber(rest, name.serial) && rest == kStreamSuffix) {
      return name;
    }
  }
  return std::nullopt;
}

std::string createStreamFile(StreamKind kind) {
  if (streamFolder().empty() || access((streamFolder() + kClosedMark).c_str(), F_OK) == 0) {
    return {};
  }
  for (StreamName name{kind, static_cast<std::uint32_t>(getpid())};; ++name.serial) {
    std::string path = streamFolder() + "/" + formatStreamName(name);
    if (createEmptyFile(path)) {
      return path;
    }
    if (const int error = errno; error != EEXIST) {
      notifyLauncher(Notice::kFailure, "cannot create " + path + ": " + std::strerror(error));
      return {};
    }
  }
}

void refuseNewStreams(const std::string& folder) { createEmptyFile(folder + kClosedMark); }

void notifyLauncher(Notice kind, std::string_view text) {
  if (streamFolder().empty()) {
    return;
  }
  if (kind == Notice::kFramesDone) {
    // A script's next program could start before the launcher has read this.
    refuseNewStreams(streamFolder());
  }
  // Up to PIPE_BUF bytes arrive in one piece, however many processes write.
  std::string line = static_cast<char>(kind) + std::string(text.substr(0, PIPE_BUF - 2));
  std::replace(line.begin(), line.end(), '\n', ' ');
  line += '\n';
  // Holding the reading end too keeps SIGPIPE from a program that outlives the launcher.
  const int pipe = openNoticePipe(O_RDWR);
  if (pipe >= 0) {
    [[maybe_unused]] const ssize_t written = write(pipe, line.data(), line.size());
    close(pipe);
  }
}

bool launcherWasKilled() {
  const int pipe = openNoticePipe(O_WRONLY);
  if (pipe >= 0) {
    close(pipe);
  }
  return pipe < 0 && errno == ENXIO;  // the pipe has no reader
}

void tellTapThatFrameEnded() {
  static const auto end_frame = reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, kTapFrameEndSymbol));
  if (end_frame != nullptr) {
    end_frame();
  }
}

}  // namespace rollscope::recorder
