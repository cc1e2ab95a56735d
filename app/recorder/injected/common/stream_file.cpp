#include "app/recorder/injected/common/stream_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "app/recorder/protocol/protocol.h"

namespace rollscope::recorder {

void StreamFile::reopen() {
  // A program's next file takes the lowest free number, so this one keeps out of the way.
  constexpr int kHighDescriptor = 200;
  descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor_ < 0) {
    return;
  }
  if (const int high = fcntl(descriptor_, F_DUPFD_CLOEXEC, kHighDescriptor); high >= 0) {
    close(std::exchange(descriptor_, high));
  }
  identity_ = identityOf(descriptor_);
}

Status StreamFile::append(Bytes bytes) {
  while (!bytes.empty()) {
    if (descriptor_ < 0 || identityOf(descriptor_) != identity_) {
      reopen();
    }
    const ssize_t written = descriptor_ < 0 ? -1 : write(descriptor_, bytes.data(), bytes.size());
    const bool closed_meanwhile = descriptor_ >= 0 && errno == EBADF;
    if (written < 0 && errno != EINTR && !closed_meanwhile) {
      const std::string message = std::string("cannot write to the temporary folder: ") + std::strerror(errno) +
                                  "; make room there, or set TMPDIR to another folder";
      notifyLauncher(Notice::kFailure, message);
      return fail(message);
    }
    bytes = bytes.subspan(std::max<ssize_t>(written, 0));
  }
  return {};
}

}  // namespace rollscope::recorder
