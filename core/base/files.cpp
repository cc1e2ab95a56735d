#include "core/base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "core/base/mapped_file.h"
#include "core/base/spool.h"

namespace rollscope::platform {
namespace {

constexpr std::size_t kMostCopiedBytes = std::size_t{32} << 20;  // of a file that cannot be mapped
constexpr int kWriterWaitSeconds = 5;
constexpr std::size_t kMaxPipeBytes = std::size_t{2} << 30;

bool waitForInput(int descriptor, int timeout_ms) {
  pollfd wanted{descriptor, POLLIN, 0};
  return poll(&wanted, 1, timeout_ms) != 0;
}

Result<SharedBytes> readWhole(int descriptor) {
  std::array<std::uint8_t, 1 << 16> step{};
  for (Spool spool; spool.size() <= kMaxPipeBytes;) {
    const ssize_t count = read(descriptor, step.data(), step.size());
    if (count == 0) {
      return std::move(spool).finish();
    }
    if (count < 0 && errno == EAGAIN) {
      waitForInput(descriptor, -1);
    } else if (count < 0 && errno != EINTR) {
      return fail(fmt::format("byte {}: cannot read: {}", spool.size(), std::strerror(errno)));
    }
    if (const Status kept = spool.append(Bytes(step).first(std::max<ssize_t>(count, 0))); !kept) {
      return fail(kept.error());
    }
  }
  return fail("a pipe may carry at most 2 GiB; save it to a file first");
}

Result<SharedBytes> readOpened(int descriptor) {
  struct stat status {};
  fstat(descriptor, &status);
  if (S_ISDIR(status.st_mode)) {
    return fail("it is a folder, not a capture file");
  }
  if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode)) {
    return fail("it is a device, not a capture file");
  }
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size >= kMapFromBytes && lseek(descriptor, 0, SEEK_CUR) == 0) {
    if (auto mapped = mapFile(descriptor, size); mapped || size >= kMostCopiedBytes) {
      return mapped;
    }
  }
  // A named pipe reads as empty until its writer comes. Once one has, it may take as long as it likes.
  const bool silent = S_ISFIFO(status.st_mode) && !waitForInput(descriptor, kWriterWaitSeconds * 1000);
  auto bytes = readWhole(descriptor);
  if (silent && bytes && bytes->empty()) {
    return fail(
        fmt::format("nothing was written to the pipe; its writer must open it within {} s", kWriterWaitSeconds));
  }
  return bytes;
}

// Where a write to `path` lands, whether or not there is a file yet.
std::filesystem::path followLinks(std::filesystem::path path) {
  constexpr int kMaxLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMaxLinks && std::filesystem::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / std::filesystem::read_symlink(path, ignored);
  }
  return path;
}

std::string descriptorPath(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

// Where the file system allows, the file has no name until it is whole, so a killed program leaves nothing.
std::FILE* openTemporary(const std::filesystem::path& name) {
  const int descriptor = open((name.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor >= 0 && access(descriptorPath(descriptor).c_str(), F_OK) == 0) {
    return fdopen(descriptor, "wb");
  }
  if (descriptor >= 0) {
    close(descriptor);
  }
  return std::fopen(name.c_str(), "wbxe");
}

bool nameTemporary(std::FILE* file, const std::filesystem::path& name) {
  const std::string open_file = descriptorPath(fileno(file));
  std::error_code ignored;
  return std::filesystem::equivalent(open_file, name, ignored) ||
         linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

void surviveFileSizeLimit() {
  struct sigaction action {};
  if (sigaction(SIGXFSZ, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
    action.sa_handler = [](int) {};
    sigaction(SIGXFSZ, &action, nullptr);
  }
}

Result<SharedBytes> readFile(const std::filesystem::path& path) {
  if (path == "-") {
    return readOpened(STDIN_FILENO);
  }
  // Without O_NONBLOCK, opening a named pipe that nobody writes to would hang.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) {
    return fail(fmt::format("cannot open: {}", std::strerror(errno)));
  }
  auto bytes = readOpened(descriptor);
  close(descriptor);
  return bytes;
}

Result<OutputFile> OutputFile::create(const std::filesystem::path& path,
                                      std::span<const std::filesystem::path> inputs) {
  namespace fs = std::filesystem;
  if (path.empty()) {
    return fail("the output's name is empty");
  }
  surviveFileSizeLimit();
  const bool standard = path == "-" || path == "/dev/stdout";
  OutputFile output;
  output.name_ = standard ? "standard output" : path.string();
  std::error_code ignored;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(standard ? "/dev/stdout" : path, input, ignored)) {
      return fail(fmt::format("{}: this is an input; choose another name for the output", output.name_));
    }
  }
  const fs::file_status existing = fs::status(path, ignored);
  if (standard) {
    output.file_ = stdout;
  } else if (existing.type() != fs::file_type::not_found && !fs::is_regular_file(existing)) {
    output.file_ = std::fopen(path.c_str(), "wbe");
  } else if (!fs::exists(existing) || access(path.c_str(), W_OK) == 0) {
    output.target_ = followLinks(path);
    const auto unique = std::hash<std::string>()(output.name_);
    output.temporary_ = output.target_.parent_path() / fmt::format(".rollscope-{}-{:x}.part", getpid(), unique);
    output.file_ = openTemporary(output.temporary_);
    if (output.file_ != nullptr && fs::exists(existing)) {
      fchmod(fileno(output.file_), static_cast<mode_t>(existing.permissions()));
    }
  }
  if (output.file_ == nullptr) {
    return fail(output.failWithErrno().error());
  }
  return output;
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : name_(std::move(other.name_)),
      target_(std::move(other.target_)),
      temporary_(std::exchange(other.temporary_, {})),
      file_(std::exchange(other.file_, nullptr)),
      status_(std::move(other.status_)) {}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) {
    std::fclose(file_);
  }
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
  }
}

Status OutputFile::write(Bytes bytes) {
  if (status_ && !bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
    return failWithErrno();
  }
  return status_;
}

Status OutputFile::commit() {
  if (status_ && std::fflush(file_) != 0) {
    return failWithErrno();
  }
  if (status_ && !temporary_.empty()) {
    if (fsync(fileno(file_)) != 0 || !nameTemporary(file_, temporary_) ||
        std::rename(temporary_.c_str(), target_.c_str()) != 0) {
      return failWithErrno();
    }
    temporary_.clear();
  }
  return status_;
}

Status OutputFile::failWithErrno() {
  status_ = fail(fmt::format("{}: cannot write: {}", name_, std::strerror(errno)));
  return status_;
}

}  // namespace rollscope::platform
