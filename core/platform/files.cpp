#include "core/platform/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace rollscope::platform {
namespace {

// A mapped file that another program shortens kills its reader, so only those too large to copy are mapped.
constexpr std::size_t kMapFromBytes = std::size_t{32} << 20;
constexpr std::size_t kMaxPipeBytes = std::size_t{2} << 30;

Result<SharedBytes> mapWhole(int descriptor, std::size_t size) {
  void* const address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (address == MAP_FAILED) {
    return fail(fmt::format("cannot map its {} bytes: {}", size, std::strerror(errno)));
  }
  const std::shared_ptr<void> mapping(address, [size](void* start) { munmap(start, size); });
  return SharedBytes(mapping, {static_cast<const std::uint8_t*>(address), size});
}

Result<SharedBytes> readWhole(int descriptor, std::size_t expected_size) {
  std::vector<std::uint8_t> bytes(expected_size + 4096);
  std::size_t size = 0;
  while (const ssize_t count = read(descriptor, bytes.data() + size, bytes.size() - size)) {
    if (count < 0 && errno != EINTR) {
      return fail(fmt::format("byte {}: cannot read: {}", size, std::strerror(errno)));
    }
    size += std::max<ssize_t>(count, 0);
    if (size == kMaxPipeBytes) {
      return fail("a pipe may carry at most 2 GiB; save it to a file first");
    }
    if (size == bytes.size()) {
      bytes.resize(std::min(size * 2, kMaxPipeBytes));
    }
  }
  bytes.resize(size);
  return SharedBytes(std::move(bytes));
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
  fcntl(descriptor, F_SETFL, 0);
  const auto size = static_cast<std::size_t>(status.st_size);
  return size >= kMapFromBytes ? mapWhole(descriptor, size) : readWhole(descriptor, size);
}

}  // namespace

Result<SharedBytes> readFile(const std::filesystem::path& path) {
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
  OutputFile output;
  if (path == "-") {
    output.name_ = "standard output";
    output.file_ = stdout;
    return output;
  }
  output.name_ = path.string();
  std::error_code ignored;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(path, input, ignored)) {
      return fail(fmt::format("{}: this is an input; choose another name for the output", output.name_));
    }
  }
  const fs::file_status existing = fs::status(path, ignored);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    output.file_ = std::fopen(path.c_str(), "wbe");
  } else if (!path.empty() && (!fs::exists(existing) || access(path.c_str(), W_OK) == 0)) {
    output.target_ = fs::exists(existing) ? fs::canonical(path, ignored) : path;
    const auto unique = std::hash<std::string>()(output.name_);
    output.temporary_ = output.target_.parent_path() / fmt::format(".rollscope-{}-{:x}.part", getpid(), unique);
    output.file_ = std::fopen(output.temporary_.c_str(), "wbxe");
    if (output.file_ != nullptr && fs::exists(existing)) {
      fs::permissions(output.temporary_, existing.permissions(), ignored);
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
    if (fsync(fileno(file_)) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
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
