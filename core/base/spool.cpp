#include "core/base/spool.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include "core/base/files.h"
#include "core/base/mapped_file.h"

namespace rollscope::platform {

Spool::~Spool() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

Status Spool::append(Bytes bytes) {
  size_ += bytes.size();
  if (size_ < kMapFromBytes) {
    held_.insert(held_.end(), bytes.begin(), bytes.end());
    return {};
  }
  return spill(std::exchange(held_, {})).and_then([&] { return spill(bytes); });
}

Status Spool::spill(Bytes bytes) {
  if (descriptor_ < 0) {
    surviveFileSizeLimit();
    std::error_code ignored;
    descriptor_ = open(std::filesystem::temp_directory_path(ignored).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    // Reading a capture must not need a folder that can be written.
    descriptor_ = descriptor_ >= 0 ? descriptor_ : memfd_create("rollscope", MFD_CLOEXEC);
  }
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) {
      return fail(fmt::format("cannot keep its first {} MiB in a temporary file: {}; TMPDIR chooses the folder",
                              size_ >> 20, std::strerror(errno)));
    }
    bytes = bytes.subspan(count);
  }
  return {};
}

Result<SharedBytes> Spool::finish() && {
  return descriptor_ >= 0 ? mapFile(descriptor_, size_) : SharedBytes(std::move(held_));
}

}  // namespace rollscope::platform
