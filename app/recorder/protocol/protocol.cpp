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

int createStreamFile(StreamKind kind) {
  const char* folder = std::getenv(kStreamFolderVariable);
  if (folder == nullptr) {
    return -1;
  }
  for (StreamName name{kind, static_cast<std::uint32_t>(getpid())};; ++name.serial) {
    const std::string path = std::string(folder) + "/" + formatStreamName(name);
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0) {
      return descriptor;
    }
    if (errno != EEXIST) {
      notifyLauncher(Notice::kFailure, "cannot create " + path + ": " + std::strerror(errno));
      return -1;
    }
  }
}

void notifyLauncher(Notice kind, std::string_view text) {
  const char* folder = std::getenv(kStreamFolderVariable);
  if (folder == nullptr) {
    return;
  }
  // Up to PIPE_BUF bytes arrive in one piece, however many processes write.
  std::string line = static_cast<char>(kind) + std::string(text.substr(0, PIPE_BUF - 2));
  std::replace(line.begin(), line.end(), '\n', ' ');
  line += '\n';
  // Holding the reading end too keeps SIGPIPE from a program that outlives the launcher.
  const int pipe = open((std::string(folder) + "/" + kNoticePipeName).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (pipe >= 0) {
    [[maybe_unused]] const ssize_t written = write(pipe, line.data(), line.size());
    close(pipe);
  }
}

void tellTapThatFrameEnded() {
  static const auto end_frame = reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, kTapFrameEndSymbol));
  if (end_frame != nullptr) {
    end_frame();
  }
}

}  // namespace rollscope::recorder
